#include "harness/timing/sampler.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

#include "harness/timing/disturbance.h"
#include "harness/timing/slices.h"
#include "results/judge/decision.h"
#include "results/judge/slowdown.h"

namespace opbench::harness {
namespace {

using results::Trial;

// A call this long leaves caches and threads as the next build needs them.
constexpr double kLongCallNs = 1e6;
constexpr std::int64_t kMaxIterations = 1 << 20;

class Sampler {
 public:
  Sampler(const std::vector<ModePair>& pairs, const Drift& drift, const Effort& effort,
          const Clock& clock, const Clock& waited)
      : pairs_(pairs),
        drift_(drift),
        effort_(effort),
        clock_(clock ? clock : steady_ns),
        is_scripted_(clock),
        disturbance_(clock_, waited),
        random_(effort.seed) {}

  std::vector<Trial> run() {
    const double start = clock_();
    calibrate();
    std::vector<std::size_t> open(pairs_.size());
    std::iota(open.begin(), open.end(), 0);
    std::size_t rounds = 0;
    do {
      const std::size_t more = rounds == 0
                                   ? effort_.min_rounds
                                   : std::min(rounds * 2 / 3 + 1, effort_.max_rounds - rounds);
      add_rounds(more, open);
      rounds += more;
      if (!disturbance_.is_worth_outlasting()) close_clear(open);
    } while (rounds < effort_.max_rounds && clock_() - start < effort_.budget_ns && !open.empty());
    return usable_trials();
  }

 private:
  // Quiet rounds on a busy machine can clear auto, but not convict it: the machine may have spoilt
  // what its tuner measured.
  std::vector<Trial> usable_trials() const {
    if (!disturbance_.is_heavy()) return trials_;
    std::optional<std::vector<Trial>> quiet = disturbance_.quiet_rounds_of(trials_);
    if (quiet && pairs_.size() == 3 && seems_right(modes_of(*quiet), effort_.omp_tolerance))
      return *quiet;
    std::vector<Trial> trials = quiet.value_or(trials_);
    for (Trial& trial : trials) trial.distrust = results::kBusyMachine;
    return trials;
  }

  void close_clear(std::vector<std::size_t>& open) {
    const std::vector<Trial> trials = usable_trials();
    for (const std::size_t i : open)
      is_clear_[i] = is_clear_[i] || pair_is_clear(pairs_[i], trials[i]);
    if (pairs_.size() < 3 || results::is_clear(modes_of(trials), effort_.omp_tolerance))
      std::erase_if(open, [&](std::size_t i) { return is_clear_[i]; });
  }

  double read(const Arm& arm, std::int64_t iterations) const {
    if (arm.time_ns) return arm.time_ns(iterations, drift_.restore);
    const double start = clock_();
    arm.run(iterations);
    return clock_() - start;
  }

  // One untimed call first brings the code and data into the caches, and wakes the team.
  double measure_calls(const Arm& arm, std::int64_t iterations, bool warm) const {
    arm.announce();
    const std::int64_t untimed = warm && steady_calls_ > 1 ? 1 : 0;
    double total = 0;
    for (std::int64_t left = iterations; left > 0;) {
      const std::int64_t batch = std::min(left, steady_calls_ - untimed);
      if (drift_.restore) drift_.restore();
      if (untimed > 0) arm.run(untimed);
      total += read(arm, batch);
      left -= batch;
    }
    return std::max(total, 1.0);
  }

  // On a virtual machine, interrupts land in many slices. The median of a slice's parts escapes
  // them.
  double measure_parts(const Arm& arm, std::int64_t iterations, bool warm) const {
    const std::int64_t parts = arm.time_ns ? 1 : iterations >= 5 ? 5 : iterations >= 3 ? 3 : 1;
    std::vector<double> per_call(static_cast<std::size_t>(parts));
    for (std::int64_t part = 0; double& value : per_call) {
      const std::int64_t calls = (iterations + part++) / parts;
      value = measure_calls(arm, calls, warm) / static_cast<double>(calls);
      // Restoring draws every tensor to this core, so other threads must fetch their shares again.
      warm = warm && drift_.restore;
    }
    return results::median(per_call) * static_cast<double>(iterations);
  }

  double call_ns(const Arm& arm) const {
    std::int64_t iterations = 1;
    double ns = measure_calls(arm, iterations, false);
    if (ns > 20 * kLongCallNs) return ns;
    // The lesser of two timings counts, since one may have been preempted.
    for (;;) {
      ns = std::min(ns, measure_calls(arm, iterations, false));
      if (ns + drift_.pause_ns * static_cast<double>(iterations) >= kSliceNs / 8 ||
          iterations >= kMaxIterations)
        return ns / static_cast<double>(iterations);
      iterations *= 4;
      ns = measure_calls(arm, iterations, false);
    }
  }

  void calibrate() {
    const auto iterations_for = [&](double ns) {
      return std::clamp<std::int64_t>(std::llround(kSliceNs / (ns + drift_.pause_ns)), 1,
                                      kMaxIterations);
    };
    if (drift_.restore) {
      steady_calls_ = 1;
      double fastest = HUGE_VAL;
      for (const ModePair& c : pairs_) fastest = std::min(fastest, call_ns(c.candidate));
      steady_calls_ = drift_.steady_calls(2 * iterations_for(fastest));
    }
    for (const ModePair& c : pairs_) {
      const double own = call_ns(c.candidate);
      // Both builds make the same number of calls, so the cost of a first call weighs equally.
      const double slower =
          c.baseline.run && own < kSliceNs ? std::max(own, call_ns(c.baseline)) : own;
      trials_.push_back({.iterations = iterations_for(slower),
                         .candidate = {c.candidate.threads},
                         .baseline = {c.baseline.threads}});
      is_long_.push_back(own >= kLongCallNs);
      is_clear_.push_back(false);
    }
  }

  // `after` is called when the calls have been made.
  Slice slice_of(std::size_t i, const Arm& arm, bool warm, const std::function<void()>& after) {
    const std::int64_t iterations = trials_[i].iterations;
    if (is_long_[i] && !is_scripted_ && !arm.time_ns && !drift_.restore) {
      // Google Benchmark's timer makes a system call, which is negligible only for long calls.
      return {iterations, [=, &arm] { return arm.run(iterations), after(), 0.0; }, false,
              [=, &arm] {
                arm.announce();
                if (warm) arm.run(1);
              }};
    }
    const auto run = [=, this, &arm] {
      const double total = measure_parts(arm, iterations, warm);
      after();
      return total;
    };
    return {iterations, run, true};
  }

  void add_rounds(std::size_t count, std::vector<std::size_t> order) {
    std::vector<Slice> slices;
    struct Destination {
      std::vector<double>* samples;
      std::size_t pair;
    };
    std::vector<Destination> destinations;
    std::vector<bool> is_spoilt;  // It has an entry for each pair of slices.
    int threads_before = 0;
    const auto add = [&](std::size_t i, const Arm& arm, results::Series& series) {
      if (!arm.run) return;
      const std::size_t pair = is_spoilt.size() - 1;
      const auto after = [&, pair, &teams = teams_[&series]] {
        if (arm.was_throttled && arm.was_throttled()) is_spoilt[pair] = true;
        teams.push_back(arm.threads_used ? arm.threads_used() : arm.threads);
      };
      slices.push_back(slice_of(i, arm, !is_long_[i] || threads_before != arm.threads, after));
      destinations.push_back({&series.values, pair});
      threads_before = arm.threads;
    };
    for (std::size_t round = 0; round < count; ++round) {
      const std::size_t first = slices.size();
      std::ranges::shuffle(order, random_);
      for (const std::size_t i : order) {
        is_spoilt.push_back(false);
        const bool baseline_first = random_() % 2 == 0;
        if (baseline_first && !is_clear_[i]) add(i, pairs_[i].baseline, trials_[i].baseline);
        add(i, pairs_[i].candidate, trials_[i].candidate);
        if (!baseline_first && !is_clear_[i]) add(i, pairs_[i].baseline, trials_[i].baseline);
      }
      slices[first].before = [this, before = slices[first].before] {
        disturbance_.start_round();
        before();
      };
    }
    const std::vector<double> times = run_slices(slices);
    disturbance_.end_round();
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (!is_spoilt[destinations[i].pair]) destinations[i].samples->push_back(times[i]);
    }
    for (auto& [series, teams] : teams_)
      series->threads = static_cast<int>(results::select_nth(teams, teams.size() / 2));
  }

  bool pair_is_clear(const ModePair& pair, const Trial& trial) const {
    if (trial.candidate.values.size() < std::min(effort_.min_rounds, results::kMinPairs))
      return false;
    return trial.baseline.values.empty() || pair.identical ||
           results::is_clear(results::paired_ratio(trial.candidate.values, trial.baseline.values),
                             pair.threshold);
  }

  results::ModeTrials modes_of(const std::vector<Trial>& trials) const {
    const auto trial_of = [&](const char* mode) {
      const auto found = std::ranges::find(pairs_, mode, &ModePair::mode);
      return trials.begin()[found - pairs_.begin()];
    };
    return {trial_of("always"), trial_of("auto"), trial_of("never")};
  }

  const std::vector<ModePair>& pairs_;
  const Drift& drift_;
  const Effort& effort_;
  Clock clock_;
  bool is_scripted_;
  Disturbance disturbance_;
  std::mt19937_64 random_;
  std::int64_t steady_calls_ = 8 * kMaxIterations;
  std::vector<Trial> trials_;
  std::vector<bool> is_long_;
  std::vector<bool> is_clear_;
  std::map<results::Series*, std::vector<double>> teams_;  // Each slice ended on this many threads.
};

}  // namespace

std::vector<Trial> sample(const std::vector<ModePair>& pairs, const Drift& drift,
                          const Effort& effort, const Clock& clock, const Clock& waited) {
  return Sampler(pairs, drift, effort, clock, waited).run();
}

}  // namespace opbench::harness

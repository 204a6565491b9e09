#include "harness/timing/sampler.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "harness/timing/slices.h"
#include "results/judge/decision.h"
#include "results/judge/slowdown.h"

namespace opbench::harness {
namespace {

using results::Trial;

// A slice is short enough that a pair meets the same conditions, yet far longer than a timer call.
constexpr double kSliceNs = 100e3;
// A call this long leaves caches and threads as the next build needs them.
constexpr double kLongCallNs = 1e6;
constexpr std::int64_t kMaxIterations = 1 << 20;

class Sampler {
 public:
  Sampler(const std::vector<ModePair>& pairs, const Drift& drift, const Effort& effort,
          const Clock& clock)
      : pairs_(pairs),
        drift_(drift),
        effort_(effort),
        clock_(clock ? clock : steady_ns),
        is_scripted_(clock),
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
      if (decision_is_clear()) std::erase_if(open, [&](std::size_t i) { return pair_is_clear(i); });
    } while (rounds < effort_.max_rounds && clock_() - start < effort_.budget_ns && !open.empty());
    return trials_;
  }

 private:
  double read(const Arm& arm, std::int64_t iterations) const {
    if (arm.time_ns) return arm.time_ns(iterations);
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
    }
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
      const bool warm = !is_long_[i] || threads_before != arm.threads;
      const std::int64_t iterations = trials_[i].iterations;
      const std::size_t pair = is_spoilt.size() - 1;
      if (is_long_[i] && !is_scripted_ && !arm.time_ns && !drift_.restore) {
        // Google Benchmark's timer makes a system call, which is negligible only for long calls.
        slices.push_back({iterations, [=, &arm] { return arm.run(iterations), 0.0; }, false,
                          [=, &arm] {
                            arm.announce();
                            if (warm) arm.run(1);
                          }});
      } else {
        const auto run = [=, this, &arm, &is_spoilt] {
          const double total = measure_parts(arm, iterations, warm);
          if (arm.was_throttled && arm.was_throttled()) is_spoilt[pair] = true;
          return total;
        };
        slices.push_back({iterations, run, true});
      }
      destinations.push_back({&series.values, pair});
      threads_before = arm.threads;
    };
    for (std::size_t round = 0; round < count; ++round) {
      std::ranges::shuffle(order, random_);
      for (const std::size_t i : order) {
        is_spoilt.push_back(false);
        const bool baseline_first = random_() % 2 == 0;
        if (baseline_first) add(i, pairs_[i].baseline, trials_[i].baseline);
        add(i, pairs_[i].candidate, trials_[i].candidate);
        if (!baseline_first) add(i, pairs_[i].baseline, trials_[i].baseline);
      }
    }
    const std::vector<double> times = run_slices(slices);
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (!is_spoilt[destinations[i].pair]) destinations[i].samples->push_back(times[i]);
    }
  }

  bool pair_is_clear(std::size_t i) const {
    const Trial& trial = trials_[i];
    if (trial.candidate.values.size() < std::min(effort_.min_rounds, results::kMinPairs))
      return false;
    return trial.baseline.values.empty() || pairs_[i].identical ||
           results::is_clear(results::paired_ratio(trial.candidate.values, trial.baseline.values),
                             pairs_[i].threshold);
  }

  bool decision_is_clear() const {
    const auto trial_of = [&](const char* mode) {
      const auto found = std::ranges::find(pairs_, mode, &ModePair::mode);
      return trials_.begin()[found - pairs_.begin()];
    };
    return pairs_.size() < 3 ||
           results::is_clear({trial_of("always"), trial_of("auto"), trial_of("never")},
                             effort_.omp_tolerance);
  }

  const std::vector<ModePair>& pairs_;
  const Drift& drift_;
  const Effort& effort_;
  Clock clock_;
  bool is_scripted_;
  std::mt19937_64 random_;
  std::int64_t steady_calls_ = 8 * kMaxIterations;
  std::vector<Trial> trials_;
  std::vector<bool> is_long_;
};

}  // namespace

std::vector<Trial> sample(const std::vector<ModePair>& pairs, const Drift& drift,
                          const Effort& effort, const Clock& clock) {
  return Sampler(pairs, drift, effort, clock).run();
}

}  // namespace opbench::harness

#include "harness/measure/sampler.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <random>

#include "harness/measure/slices.h"
#include "results/judge/decision.h"
#include "results/judge/slowdown.h"

namespace opbench::harness {
namespace {

using results::Trial;

// Short enough that both slices of a pair meet the same machine; long beside the timer.
constexpr double kSliceNs = 100e3;
// A call this long leaves caches and threads as the next build needs them.
constexpr double kLongCallNs = 1e6;
constexpr std::int64_t kMaxIterations = 1 << 20;

class Sampler {
 public:
  Sampler(const std::vector<Contestant>& contestants, const Drift& drift, const Effort& effort,
          const Clock& clock)
      : contestants_(contestants),
        drift_(drift),
        effort_(effort),
        clock_(clock),
        random_(effort.seed) {}

  std::vector<Trial> run() {
    const double start = clock_();
    calibrate();
    std::vector<std::size_t> open(contestants_.size());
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
  double time_on_host(const Arm& arm, std::int64_t iterations) const {
    const double start = clock_();
    arm.run(iterations);
    return clock_() - start;
  }

  // One untimed call first brings the code and data into the caches, and wakes the team.
  double time_calls(const Arm& arm, std::int64_t iterations, bool warm) const {
    arm.announce();
    const std::int64_t untimed = warm && steady_calls_ > 1 ? 1 : 0;
    double ns = 0;
    for (std::int64_t left = iterations; left > 0;) {
      const std::int64_t batch = std::min(left, steady_calls_ - untimed);
      if (drift_.restore) drift_.restore();
      if (untimed > 0) arm.run(untimed);
      ns += arm.time_ns ? arm.time_ns(batch) : time_on_host(arm, batch);
      left -= batch;
    }
    return std::max(ns, 1.0);
  }

  // On a virtual machine an interrupt lands in about every fourth slice. The median part escapes
  // it.
  double time_slice(const Arm& arm, std::int64_t iterations, bool warm) const {
    const std::int64_t parts = arm.time_ns ? 1 : iterations >= 5 ? 5 : iterations >= 3 ? 3 : 1;
    std::vector<double> per_call(static_cast<std::size_t>(parts));
    for (std::int64_t part = 0; double& ns : per_call) {
      const std::int64_t calls = (iterations + part++) / parts;
      ns = time_calls(arm, calls, warm) / static_cast<double>(calls);
      // Restoring draws every tensor to this core, so other threads must fetch their shares again.
      warm = warm && drift_.restore;
    }
    return results::median(per_call) * static_cast<double>(iterations);
  }

  double call_ns(const Arm& arm) const {
    std::int64_t iterations = 1;
    double ns = time_calls(arm, iterations, false);
    if (ns > 20 * kLongCallNs) return ns;
    // The lesser of two timings, since one may have been preempted.
    for (;;) {
      ns = std::min(ns, time_calls(arm, iterations, false));
      if (ns >= kSliceNs / 8 || iterations >= kMaxIterations)
        return ns / static_cast<double>(iterations);
      iterations *= 4;
      ns = time_calls(arm, iterations, false);
    }
  }

  void calibrate() {
    const auto iterations_for = [](double ns) {
      return std::clamp<std::int64_t>(std::llround(kSliceNs / ns), 1, kMaxIterations);
    };
    if (drift_.restore) {
      steady_calls_ = 1;
      double fastest = HUGE_VAL;
      for (const Contestant& c : contestants_) fastest = std::min(fastest, call_ns(c.candidate));
      steady_calls_ = drift_.steady_calls(2 * iterations_for(fastest));
    }
    for (const Contestant& c : contestants_) {
      const double own = call_ns(c.candidate);
      // Both builds make the same number of calls, so that what a first call costs weighs equally.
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
    std::vector<bool> is_spoilt;  // By pair.
    int threads_before = 0;
    const auto add = [&](std::size_t i, const Arm& arm, results::Series& series) {
      if (!arm.run) return;
      const bool warm = !is_long_[i] || threads_before != arm.threads;
      const std::int64_t iterations = trials_[i].iterations;
      const std::size_t pair = is_spoilt.size() - 1;
      slices.push_back({iterations, [=, this, &arm, &is_spoilt] {
                          const double ns = time_slice(arm, iterations, warm);
                          if (arm.was_throttled && arm.was_throttled()) is_spoilt[pair] = true;
                          return ns;
                        }});
      destinations.push_back({&series.ns, pair});
      threads_before = arm.threads;
    };
    for (std::size_t round = 0; round < count; ++round) {
      std::ranges::shuffle(order, random_);
      for (const std::size_t i : order) {
        is_spoilt.push_back(false);
        const bool baseline_first = random_() % 2 == 0;
        if (baseline_first) add(i, contestants_[i].baseline, trials_[i].baseline);
        add(i, contestants_[i].candidate, trials_[i].candidate);
        if (!baseline_first) add(i, contestants_[i].baseline, trials_[i].baseline);
      }
    }
    const std::vector<double> times = run_slices(slices);
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (!is_spoilt[destinations[i].pair]) destinations[i].samples->push_back(times[i]);
    }
  }

  bool pair_is_clear(std::size_t i) const {
    const Trial& trial = trials_[i];
    if (trial.candidate.ns.size() < std::min(effort_.min_rounds, results::kMinPairs)) return false;
    return trial.baseline.ns.empty() || contestants_[i].identical ||
           results::is_clear(results::paired_ratio(trial.candidate.ns, trial.baseline.ns),
                             contestants_[i].threshold);
  }

  bool decision_is_clear() const {
    const auto trial_of = [&](const char* mode) {
      const auto found = std::ranges::find(contestants_, mode, &Contestant::mode);
      return trials_.begin()[found - contestants_.begin()];
    };
    return contestants_.size() < 3 ||
           results::is_clear({trial_of("always"), trial_of("auto"), trial_of("never")},
                             effort_.omp_tolerance);
  }

  const std::vector<Contestant>& contestants_;
  const Drift& drift_;
  const Effort& effort_;
  const Clock& clock_;
  std::mt19937_64 random_;
  std::int64_t steady_calls_ = 8 * kMaxIterations;
  std::vector<Trial> trials_;
  std::vector<bool> is_long_;
};

}  // namespace

double steady_ns() {
  // Counted from the first call, so that a double holds it to the nanosecond.
  static const auto start = std::chrono::steady_clock::now();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

std::vector<Trial> sample(const std::vector<Contestant>& contestants, const Drift& drift,
                          const Effort& effort, const Clock& clock) {
  return Sampler(contestants, drift, effort, clock).run();
}

}  // namespace opbench::harness

#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/timing/clock.h"
#include "results/judge/estimate.h"
#include "results/run.h"

namespace opbench::harness {

// A slice is short enough that a pair meets the same conditions, yet far longer than a timer call.
inline constexpr double kSliceNs = 100e3;

// An arm is one build of one case.
struct Arm {
  std::function<void(std::int64_t iterations)> run = {};
  int threads = 1;
  std::function<void()> announce = [] {};  // It is called before each slice, untimed.
  // Only GPU arms have this, which times `run` on the GPU. If it must repeat calls, it first calls
  // `restore`, unless that is empty.
  std::function<double(std::int64_t iterations, const std::function<void()>& restore)> time_ns = {};
  std::function<bool()> was_throttled = {};  // A GPU arm says this of its last slice.
  // An arm has this if its threads may change from call to call. It returns those of the last.
  std::function<int()> threads_used = {};
};

struct ModePair {
  std::string mode;
  Arm candidate;
  Arm baseline = {};       // Its `run` is empty if the case has no baseline.
  bool identical = false;  // Both arms have the same code, so their ratio need not become clear.
  double threshold = results::Limits().threshold;
};

// This resets the state between calls. A kernel that reads its own output needs that, since its
// values drift from the first ones. A case with cold caches needs it too.
struct Drift {
  std::function<void()> restore = {};  // It is empty if nothing needs a reset.
  // It returns how many calls may follow a restore, up to the number given.
  std::function<std::int64_t(std::int64_t)> steady_calls = {};
  double pause_ns = 0;  // A restore waits this long, which counts towards the length of a slice.
};

// Returns a Drift that calls `prepare` before every call, as cold caches require.
inline Drift one_call_after(std::function<void()> prepare) {
  return {std::move(prepare), [](std::int64_t /*wanted*/) { return 1; }};
}

struct Effort {
  double omp_tolerance = results::Limits().omp_tolerance;
  std::size_t min_rounds = results::kMinPairs;
  std::size_t max_rounds = 40;
  double budget_ns = 3e8;  // No rounds are added once this is spent.
  std::uint64_t seed = 0;
};

// Times the modes of a case, each against its baseline. A round gives every arm a slice of about
// 100 µs, in random order, with a mode's two builds side by side. A baseline stops once its ratio
// is clear, and a mode once the OpenMP decision is too. A throttled slice is dropped along with its
// partner. Returns a trial for each mode. A `clock` replaces every timer. `waited` gives the time
// that threads have waited for a core; if that is much, the rounds that it spoilt are dropped.
std::vector<results::Trial> sample(const std::vector<ModePair>& pairs, const Drift& drift,
                                   const Effort& effort, const Clock& clock = {},
                                   const Clock& waited = {});

}  // namespace opbench::harness

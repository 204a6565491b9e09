#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "results/run.h"

namespace opbench::harness {

// Nanoseconds since any fixed moment.
using Clock = std::function<double()>;

double steady_ns();

// One build of one case.
struct Arm {
  std::function<void(std::int64_t iterations)> run = {};
  int threads = 1;
  std::function<void()> announce = [] {};  // Called before each of its slices, untimed.
  // On a GPU: `run` by its own clock, and whether the slice that has just ended must be dropped.
  std::function<double(std::int64_t iterations)> time_ns = {};
  std::function<bool()> was_throttled = {};
};

struct Contestant {
  std::string mode;
  Arm candidate;
  Arm baseline = {};       // Without `run` if there is none.
  bool identical = false;  // The baseline is the candidate, so there is nothing to make clear.
  double threshold = results::Limits().threshold;
};

// For kernels that read their own output, and so drift from their first values; and for cold
// caches.
struct Drift {
  std::function<void()> restore = {};  // Absent for other kernels.
  // The most calls, up to the number given, that may follow a restore.
  std::function<std::int64_t(std::int64_t)> steady_calls = {};
};

// For cold caches: `prepare` comes before every call.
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

// Times the modes of one case, and each against its baseline. A round is one slice of about 100 µs
// for every arm, in random order, with the two builds of a mode next to each other. A mode
// leaves once its pair and the decision are clear. A pair with a throttled slice is dropped.
// Returns a trial for each contestant.
std::vector<results::Trial> sample(const std::vector<Contestant>& contestants, const Drift& drift,
                                   const Effort& effort, const Clock& clock = steady_ns);

}  // namespace opbench::harness

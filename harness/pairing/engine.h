#pragma once

#include <memory>

#include "harness/pairing/arm.h"
#include "harness/pairing/clock.h"
#include "results/judge/estimate.h"
#include "results/judge/group_record.h"

namespace opbench::harness {

// A pair is one mode of a case, in two builds.
struct ArmPair {
  results::JobCase item;
  std::string mode;
  std::unique_ptr<Arm> candidate;
  std::unique_ptr<Arm> baseline = {};  // It is null if the case has no baseline.
};

// This limits the sharp look.
struct Effort {
  double omp_tolerance = results::Limits().omp_tolerance;
  std::size_t min_rounds = results::kMinPairs;
  std::size_t max_rounds = 40;  // With none, there is no sharp look.
  double budget_ns = 3e8;       // No rounds are added once this is spent.
  std::uint64_t seed = 0;
  int cpu = kAnyCpu;      // Arms that may be pinned share this CPU, or else the engine's.
  bool sketches = false;  // Every outcome gets a sketch, if its arm can make one.
};

// Prepares the arms, takes two looks at them, releases them, and returns an outcome for each pair.
//
// The whole look gives each build of a pair the window that its item asks for, and counts every
// call. The sharp look then gives every arm a short turn in each round, in random order, with a
// mode's two builds side by side. A baseline stops once its ratio is clear, and a mode once the
// OpenMP decision is too. Rounds that were throttled, or spoilt by waits for a core, are dropped.
//
// An arm that fails is removed from its pair. A baseline costs only the comparison.
std::vector<results::Outcome> time_pairs(std::vector<ArmPair>& pairs, const Effort& effort,
                                         const Clock& clock = steady_ns);

}  // namespace opbench::harness

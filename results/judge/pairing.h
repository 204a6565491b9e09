#pragma once

#include "results/run.h"

namespace opbench::results {

// A blind spot is why a baseline must not be loaded, or else a change that both builds share.
struct BlindSpot {
  std::string cause = {};  // It is empty, or like "libfoo.so changed since run 3".
  Gap gap = Gap::kNone;
};

// Returns what has changed among the shared libraries and packages that an earlier run loaded. It
// leaves out those that the baseline brings along.
BlindSpot find_changes(const std::vector<Dependency>& then, std::int64_t run,
                       const std::vector<Dependency>& now,
                       const std::vector<Dependency>& archived = {});

struct PastValue {
  std::int64_t run = 0;
  double value = 0;
  int threads = 1;
  int timing = kTiming;
  double yardstick_ns = 0;
  std::string inputs = {};
};

// A pairing is what a case is compared with.
struct Pairing {
  std::string hash = {};               // It is the baseline's, or empty if the case has none.
  std::optional<BuildFile> file = {};  // It is absent if the baseline must not be loaded.
  BlindSpot blind_spot = {};
  bool identical = false;  // The baseline is the very build that is being measured.
  bool apart = false;      // The baseline cannot share a process with that build.
  std::vector<PastValue> past = {};
  std::optional<double> threshold = {};  // It is absent where the run's threshold holds.
  // In a comparison, a wrong decision that the base shares does not fail.
  bool excuses_shared_decisions = false;
  // This is the case's open finding, or in a comparison what a stored base decided wrongly.
  std::optional<Decision> wrong_before = {};
  // Its machine code cannot clear it: it is red or unchecked, or it uses further files.
  bool is_in_doubt = false;
  bool has_same_code = false;   // It executes only machine code that the baseline has too.
  bool is_sample = false;       // It was chosen at random from such cases, and others were not.
  bool may_go_untimed = false;  // It has the same code, and is timed only if its files differ.
  // The builds get other versions of an input, or each reads back what it has written.
  bool has_other_inputs = false;
  Redirections redirections = {};    // These are the candidate's.
  std::optional<Case> former = {};   // The baseline knows a renamed case as this.
  std::string compiler_change = {};  // If there is one, a slowdown's note says this.

  void follow(const Case& renamed) {
    former = renamed;
    is_in_doubt = true;
  }

  // Returns the wrong decision that this run may clear, or null.
  const Decision* open_finding() const {
    return wrong_before && !excuses_shared_decisions ? &*wrong_before : nullptr;
  }

  // Returns whether both builds execute the same code. One build may do other work by another name.
  bool shares_code() const { return !former && (identical || has_same_code); }
};

// Adds what the pairing says of a result: its former name, and the likely cause of a slowdown.
void annotate(CaseResult& result, const Pairing& pairing);

// A process can hold only one OpenMP runtime, and only one shared library of a name.
Pairing pair_builds(const Artifact& base, const Artifact& candidate);

}  // namespace opbench::results

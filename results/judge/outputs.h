#pragma once

#include <optional>
#include <span>
#include <string>

#include "results/sketch.h"

// These functions compare what two builds or two kernels give, where no reference says what is
// right.
namespace opbench::results {

// Returns where the outputs differ, or empty text if they agree.
std::string find_difference(const CallSketch& ours, const CallSketch& theirs);

// The inputs may come in any order, and one call may hold more, such as a buffer for its result.
bool have_same_inputs(const CallSketch& ours, const CallSketch& theirs);

struct PairedOutputs {
  CallSketch candidate;
  CallSketch baseline;
};

struct OutputChange {
  std::string difference = {};  // It is empty unless the change is confirmed.
  bool pending = false;         // Another process must show whether it repeats.
};

// Takes a pair from each process. A result has changed only if each build repeats its own, so a
// random one never has.
OutputChange judge_outputs(std::span<const PairedOutputs> processes);

}  // namespace opbench::results

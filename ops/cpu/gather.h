#pragma once

#include <memory>

#include "opbench/ops/call.h"
#include "opbench/ops/task.h"

namespace opbench::ops {

// Returns a task that copies elements that lie at `strides` from `from` into a dense output, whose
// shape and dtype they have. A stride of 0 repeats an element. The two must not overlap.
std::unique_ptr<Task> gather_task(const void* from, const Strides& strides, const Output& to,
                                  Isa isa);

}  // namespace opbench::ops

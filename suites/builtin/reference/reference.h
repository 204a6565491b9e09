#pragma once

#include <opbench/definition.h>

namespace opbench::builtin {

// Returns what a catalog operator must compute. The references share no code with the kernels, and
// read only the name and the error bounds from `info`. `request` must outlive the result.
Definition::Reference reference_of(const ops::Info& info, const Case& request);

// Returns `info` with the GPU's error bounds.
ops::Info with_cuda_bounds(ops::Info info);

}  // namespace opbench::builtin

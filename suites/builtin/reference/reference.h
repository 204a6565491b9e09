#pragma once

#include <opbench/definition.h>

namespace opbench::builtin {

// What a catalog operator must compute. The references share no code with the kernels: of `info`
// they read only the name and the error bounds. `request` must outlive the result.
Definition::Reference reference_of(const ops::Info& info, const Case& request);

// `info` with the GPU's error bounds.
ops::Info with_cuda_bounds(ops::Info info);

}  // namespace opbench::builtin

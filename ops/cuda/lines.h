#pragma once

#include "opbench/ops/cuda/arguments.h"
#include "opbench/ops/families/stages.h"

// These are the kernels of the operators that work along axes, and their arguments.
namespace opbench::ops::cuda {

// An item is a thread. A team of threads takes one segment of a line in each of `slabs` slabs.
struct LineArguments {
  lines::Stage stage = {};
  std::int64_t slabs = 1;
  std::int64_t teams = 0;
  int team = 1;
};

// A block copies a square of `rows` by `columns`, and `others` steps through the remaining axes. In
// all three, the first strides are the input's.
struct TransposeArguments {
  static constexpr std::int64_t kSide = 32;

  const void* input = nullptr;
  Sink sink = {};
  Walk::Axis rows = {};
  Walk::Axis columns = {};
  Walk others = {};
};

// A team of this many threads shares a row.
int row_team();
Launch<LineArguments> line_kernel(const lines::Stage& stage);
Launch<TransposeArguments> transpose_kernel(DType dtype);

}  // namespace opbench::ops::cuda

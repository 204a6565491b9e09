// Sigmoid as a plain loop over the C library's scalar exp: what the vector kernel is measured
// against.

#include <cmath>

#include <opbench/library.h>
#include <opbench/ops/ops.h>

OPBENCH_LIBRARY(lib) {
  lib.kernel<float>("sigmoid_libm", {}, [](const opbench::Call<float>& call) {
    const float* x = call.input(0);
    float* y = call.output(0);
    for (std::int64_t i = 0; i < call.size(); ++i) y[i] = 1 / (1 + std::exp(-x[i]));
  });

  // The catalog's kernel, on one thread, so that one run times both.
  const opbench::ops::Engine serial({.mode = opbench::ops::Mode::kNever});
  lib.kernel<float>("sigmoid_opbench", {}, [serial](const opbench::Call<float>& call) {
    using opbench::DType;
    opbench::ops::forward(serial, "sigmoid", {{call.input(0), DType::kFloat32, call.shape()}},
                          {{{call.output(0), DType::kFloat32, call.shape()}}});
  });
}

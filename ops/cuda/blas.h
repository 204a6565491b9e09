#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "opbench/ops/cuda/stream.h"
#include "opbench/ops/dtype.h"

// cuBLAS is loaded when it is first wanted, and is not linked, so all else runs without it.
namespace opbench::ops::cuda::blas {

// These are a column-major GEMM's arguments: c = a b + beta c, where c is m by n and dense.
struct Gemm {
  struct Factor {
    const void* data;
    bool is_transposed;
    std::int64_t leading;  // Its stored columns lie this far apart.
  };

  DType dtype;
  std::int64_t m;
  std::int64_t n;
  std::int64_t k;
  Factor a;
  Factor b;
  float beta;
  void* c;
};

// Returns why cuBLAS cannot be used, or nothing.
const std::string& absence();

// Returns a call that queues the product, which is summed in float32. Throws std::runtime_error.
std::function<void()> bind(const Gemm& gemm, Stream stream);

}  // namespace opbench::ops::cuda::blas

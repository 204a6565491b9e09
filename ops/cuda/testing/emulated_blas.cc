// This stands in for cuBLAS, with the same column-major conventions.

#include "opbench/ops/cuda/blas.h"
#include "opbench/ops/cuda/kernels/primitives.h"

namespace opbench::ops::cuda::blas {
namespace {

template <class T>
void multiply(const Gemm& g) {
  const auto at = [](const Gemm::Factor& factor, std::int64_t row, std::int64_t column) {
    if (factor.is_transposed) std::swap(row, column);
    return cast<float>(read(static_cast<const T*>(factor.data) + row + column * factor.leading));
  };
  for (std::int64_t index = 0; index < g.m * g.n; ++index) {
    float sum = 0;
    for (std::int64_t i = 0; i < g.k; ++i) sum += at(g.a, index % g.m, i) * at(g.b, i, index / g.m);
    T* result = static_cast<T*>(g.c) + index;
    write(result, cast<T>(g.beta == 0 ? sum : sum + g.beta * cast<float>(read(result))));
  }
}

}  // namespace

const std::string& absence() {
  static const std::string none;
  return none;
}

std::function<void()> bind(const Gemm& gemm, Stream /*stream*/) {
  return [gemm] { with_dtype(gemm.dtype, [&]<class T>() { multiply<T>(gemm); }); };
}

}  // namespace opbench::ops::cuda::blas

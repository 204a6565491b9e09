#pragma once

#include <cstddef>
#include <type_traits>

#include "opbench/ops/functors/basics.h"

// Clang does not vectorise a loop that calls the C library. So where a functor of the catalog says
// `kCallsLibm`, its loop hands it whole vectors, and these overloads serve it.
#if defined(__x86_64__) && defined(__clang__) && !defined(__CUDACC__)
#define OPBENCH_HAS_VECTORS

namespace opbench::ops::math {

template <class T, std::size_t Bytes>
using Vector = T __attribute__((ext_vector_type(Bytes / sizeof(T))));

template <class V>
concept IsVector = requires(V vector) {
  __builtin_shufflevector(vector, vector, 0);
};

template <IsVector V>
OPBENCH_INLINE V select(auto condition, V a, V b) {
  return condition ? a : b;
}

template <IsVector V>
OPBENCH_INLINE V sqrt(V x) {
#pragma unroll
  for (std::size_t lane = 0; lane < sizeof x / sizeof x[0]; ++lane) x[lane] = std::sqrt(x[lane]);
  return x;
}

template <IsVector V>
OPBENCH_INLINE V fabs(V x) {
#pragma unroll
  for (std::size_t lane = 0; lane < sizeof x / sizeof x[0]; ++lane) x[lane] = std::fabs(x[lane]);
  return x;
}

}  // namespace opbench::ops::math
#endif

#pragma once

#include <cmath>

#include "opbench/ops/functors/basics.h"
#include "opbench/ops/functors/exp.h"
#include "opbench/ops/functors/hyperbolic.h"
#include "opbench/ops/functors/log.h"
#include "opbench/ops/functors/vector.h"

// Functors may call these maths functions. Loops over them vectorise; for Clang, see vector.h.
//
// On x86-64, GCC calls glibc's vector forms (libmvec) of functions declared `simd`. Declaring them
// under names of our own leaves every other use of <cmath> as it was.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__CUDACC__)
#define OPBENCH_LIBM_FUNCTION(name, symbol, ...)                                                \
  __attribute__((simd("notinbranch"), const)) auto name(__VA_ARGS__) noexcept->decltype(x) asm( \
      symbol);
#define OPBENCH_LIBM_1(name)                      \
  OPBENCH_LIBM_FUNCTION(name, #name "f", float x) \
  OPBENCH_LIBM_FUNCTION(name, #name, double x)
#define OPBENCH_LIBM_2(name)                               \
  OPBENCH_LIBM_FUNCTION(name, #name "f", float x, float y) \
  OPBENCH_LIBM_FUNCTION(name, #name, double x, double y)
#elif defined(OPBENCH_HAS_VECTORS)
// cpu/libmvec.cc defines these functions of arrays. The last argument only tells the type.
#define OPBENCH_LIBM_ARRAYS(name)                                                         \
  using std::name;                                                                        \
  void name##_all(void* to, const void* x, const void* y, std::size_t bytes, float type); \
  void name##_all(void* to, const void* x, const void* y, std::size_t bytes, double type);
#define OPBENCH_LIBM_1(name)                  \
  OPBENCH_LIBM_ARRAYS(name)                   \
  OPBENCH_INLINE auto name(IsVector auto x) { \
    name##_all(&x, &x, &x, sizeof x, +x[0]);  \
    return x;                                 \
  }
#define OPBENCH_LIBM_2(name)                                 \
  OPBENCH_LIBM_ARRAYS(name)                                  \
  OPBENCH_INLINE auto name(IsVector auto x, decltype(x) y) { \
    name##_all(&x, &x, &y, sizeof x, +x[0]);                 \
    return x;                                                \
  }
#else
#define OPBENCH_LIBM_1(name) using std::name;
#define OPBENCH_LIBM_2(name) using std::name;
#endif

namespace opbench::ops::math {

OPBENCH_LIBM_1(acos)
OPBENCH_LIBM_1(asin)
OPBENCH_LIBM_1(atan)
OPBENCH_LIBM_1(cbrt)
OPBENCH_LIBM_1(cos)
OPBENCH_LIBM_1(cosh)
OPBENCH_LIBM_1(log)
OPBENCH_LIBM_1(log10)
OPBENCH_LIBM_1(log2)
OPBENCH_LIBM_1(sin)
OPBENCH_LIBM_1(sinh)
OPBENCH_LIBM_1(tan)
OPBENCH_LIBM_2(hypot)
OPBENCH_LIBM_2(pow)

}  // namespace opbench::ops::math

#undef OPBENCH_LIBM_ARRAYS
#undef OPBENCH_LIBM_FUNCTION
#undef OPBENCH_LIBM_1
#undef OPBENCH_LIBM_2

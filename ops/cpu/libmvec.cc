// This gives Clang's loops the vector forms of glibc's functions; see functors/vector.h.
//
// Clang passes a vector in a register only if the whole file is compiled for such registers. So
// this one is compiled for AVX-512, and each function then leaves out what it must do without.

#include <cstddef>

#include "opbench/ops/cpu/isa.h"

namespace opbench::ops::math {

template <class T, std::size_t Lanes>
using Register = T __attribute__((ext_vector_type(Lanes)));

// A function of one argument never looks at the second register.
#define OPBENCH_FORM(features, symbol, T, lanes)                                                 \
  extern "C" __attribute__((target(features))) Register<T, lanes> symbol(Register<T, lanes>,     \
                                                                         Register<T, lanes>);    \
  __attribute__((target(features))) static void over##symbol(void* to, const void* x,            \
                                                             const void* y, std::size_t bytes) { \
    using Lanes = Register<T, lanes>;                                                            \
    for (std::size_t i = 0; i < bytes / sizeof(Lanes); ++i) {                                    \
      static_cast<Lanes*>(to)[i] =                                                               \
          symbol(static_cast<const Lanes*>(x)[i], static_cast<const Lanes*>(y)[i]);              \
    }                                                                                            \
  }

// The names follow the x86-64 vector function ABI.
#define OPBENCH_FORMS(name, ending, T, sse, avx2, avx512)                                    \
  OPBENCH_FORM("no-sse3", _ZGVbN##sse##ending, T, sse)                                       \
  OPBENCH_FORM("no-avx512f", _ZGVdN##avx2##ending, T, avx2)                                  \
  OPBENCH_FORM("avx512f", _ZGVeN##avx512##ending, T, avx512)                                 \
  __attribute__((target("no-sse3"))) void name##_all(void* to, const void* x, const void* y, \
                                                     std::size_t bytes, T /*type*/) {        \
    static const Isa isa = best_isa();                                                       \
    if (isa == Isa::kAvx512) return over_ZGVeN##avx512##ending(to, x, y, bytes);             \
    if (isa == Isa::kAvx2) return over_ZGVdN##avx2##ending(to, x, y, bytes);                 \
    over_ZGVbN##sse##ending(to, x, y, bytes);                                                \
  }

#define OPBENCH_LIBM(name, arguments)                         \
  OPBENCH_FORMS(name, arguments##_##name##f, float, 4, 8, 16) \
  OPBENCH_FORMS(name, arguments##_##name, double, 2, 4, 8)

OPBENCH_LIBM(acos, v)
OPBENCH_LIBM(asin, v)
OPBENCH_LIBM(atan, v)
OPBENCH_LIBM(cbrt, v)
OPBENCH_LIBM(cos, v)
OPBENCH_LIBM(cosh, v)
OPBENCH_LIBM(log, v)
OPBENCH_LIBM(log10, v)
OPBENCH_LIBM(log2, v)
OPBENCH_LIBM(sin, v)
OPBENCH_LIBM(sinh, v)
OPBENCH_LIBM(tan, v)
OPBENCH_LIBM(hypot, vv)
OPBENCH_LIBM(pow, vv)

}  // namespace opbench::ops::math

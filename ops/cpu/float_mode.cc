#include "opbench/ops/cpu/float_mode.h"

#include <cfenv>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace opbench::ops {

#if defined(__x86_64__)

// These bits of the control register record exceptions, and are no part of the mode.
constexpr unsigned kStatusBits = 0x3f;

FloatMode float_mode() { return FloatMode{_mm_getcsr() & ~kStatusBits}; }

static void set_float_mode(FloatMode mode) {
  _mm_setcsr((_mm_getcsr() & kStatusBits) | static_cast<unsigned>(mode));
}

#elif defined(__aarch64__)

FloatMode float_mode() {
  FloatMode mode{};
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}

static void set_float_mode(FloatMode mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }

#else

FloatMode float_mode() { return static_cast<FloatMode>(std::fegetround()); }

static void set_float_mode(FloatMode mode) { std::fesetround(static_cast<int>(mode)); }

#endif

FloatMode exchange_float_mode(FloatMode mode) {
  const FloatMode before = float_mode();
  if (before != mode) set_float_mode(mode);
  return before;
}

}  // namespace opbench::ops

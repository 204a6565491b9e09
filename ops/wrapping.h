#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "opbench/ops/dtype.h"
#include "opbench/ops/portable.h"

namespace opbench::ops {

// This integer's arithmetic wraps and never traps, so that a functor written with plain operators
// is defined for every input. Division truncates; x/0 is 0 and MIN/-1 is MIN.
template <std::integral T>
struct Wrapping {
  using Value = T;

  T value = 0;

  Wrapping() = default;
  template <std::integral U>
  OPBENCH_INLINE constexpr Wrapping(U other) : value(static_cast<T>(other)) {}

  OPBENCH_INLINE friend Wrapping operator+(Wrapping a, Wrapping b) { return a.bits() + b.bits(); }
  OPBENCH_INLINE friend Wrapping operator-(Wrapping a, Wrapping b) { return a.bits() - b.bits(); }
  OPBENCH_INLINE friend Wrapping operator*(Wrapping a, Wrapping b) {
    // Two 16-bit factors would become ints, whose product can overflow.
    using Factor = std::conditional_t<sizeof(T) == 2, unsigned, decltype(a.bits())>;
    return static_cast<Factor>(a.bits()) * b.bits();
  }
  OPBENCH_INLINE friend Wrapping operator-(Wrapping a) {
    return static_cast<std::make_unsigned_t<T>>(-a.bits());
  }

  OPBENCH_INLINE friend Wrapping operator/(Wrapping a, Wrapping b) {
    const bool negates = std::is_signed_v<T> && b == -1;
    const T divisor = (negates | (b == 0)) ? T{1} : b.value;
    Wrapping quotient;
    if constexpr (sizeof(T) == 8) {
      quotient = a.value / divisor;
    } else {
      // Processors have no vector integer division. At these widths a float division is exact.
      using Real = RealOf<T>;
      quotient = static_cast<std::int32_t>(static_cast<Real>(a.value) / static_cast<Real>(divisor));
    }
    const T result = negates ? (-quotient).value : quotient.value;
    return b == 0 ? T{0} : result;
  }

  OPBENCH_INLINE friend bool operator==(Wrapping a, Wrapping b) { return a.value == b.value; }
  OPBENCH_INLINE friend bool operator!=(Wrapping a, Wrapping b) { return a.value != b.value; }
  OPBENCH_INLINE friend bool operator<(Wrapping a, Wrapping b) { return a.value < b.value; }
  OPBENCH_INLINE friend bool operator<=(Wrapping a, Wrapping b) { return a.value <= b.value; }
  OPBENCH_INLINE friend bool operator>(Wrapping a, Wrapping b) { return a.value > b.value; }
  OPBENCH_INLINE friend bool operator>=(Wrapping a, Wrapping b) { return a.value >= b.value; }

 private:
  OPBENCH_INLINE auto bits() const { return static_cast<std::make_unsigned_t<T>>(value); }
};

// These convert an element to the type that a functor sees, and back.
template <class T>
OPBENCH_INLINE auto wrap(T element) {
  if constexpr (std::is_integral_v<T>) {
    return Wrapping<T>(element);
  } else {
    return element;
  }
}

template <class T>
OPBENCH_INLINE T unwrap(Wrapping<T> number) {
  return number.value;
}

template <class T>
OPBENCH_INLINE T unwrap(T number) {
  return number;
}

// Returns a + b, which wraps for integers.
template <class T>
OPBENCH_INLINE T plus(T a, T b) {
  return unwrap(wrap(a) + wrap(b));
}

}  // namespace opbench::ops

#include "opbench/exact.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace opbench {
namespace {

using ops::DType;

constexpr Exact kInfinity = std::numeric_limits<Exact>::infinity();

struct FloatFormat {
  int fraction_bits;
  int max_exponent;

  int min_exponent() const { return 1 - max_exponent; }
};

FloatFormat format_of(DType dtype) {
  constexpr std::array<FloatFormat, 4> kFormats{{{10, 15}, {7, 127}, {23, 127}, {52, 1023}}};
  return kFormats.at(ops::index_of(dtype));
}

Exact decode_half(FloatFormat format, unsigned bits) {
  const unsigned one = 1U << format.fraction_bits;
  const unsigned fraction = bits % one;
  const int exponent = static_cast<int>(bits % 0x8000 / one) - format.max_exponent;
  double magnitude = fraction == 0 ? HUGE_VAL : NAN;
  if (exponent <= format.max_exponent) {
    const unsigned whole = exponent < format.min_exponent() ? fraction : one + fraction;
    magnitude = std::ldexp(whole, std::max(exponent, format.min_exponent()) - format.fraction_bits);
  }
  return bits >= 0x8000 ? -magnitude : magnitude;
}

// The format must be able to hold `value` exactly.
std::uint16_t encode_half(FloatFormat format, double value) {
  const int one = 1 << format.fraction_bits;
  int bits = 0x8000 - one + (std::isnan(value) ? one / 2 : 0);
  if (std::isfinite(value)) {
    const int exponent = std::max(std::ilogb(value), format.min_exponent());
    bits = (exponent - format.min_exponent()) * one +
           static_cast<int>(std::ldexp(std::fabs(value), format.fraction_bits - exponent));
  }
  return static_cast<std::uint16_t>(bits + (std::signbit(value) ? 0x8000 : 0));
}

// Returns a <= b, in the order that puts -0 before +0.
bool in_order(Exact a, Exact b) {
  return a < b || (a == b && (std::signbit(a) || !std::signbit(b)));
}

}  // namespace

Exact load(DType dtype, const void* data, std::int64_t index) {
  return ops::with_dtype(dtype, [&]<class T>() -> Exact {
    const T element = static_cast<const T*>(data)[index];
    if constexpr (sizeof(T) == 2) {
      return decode_half(format_of(dtype), element.bits);
    } else {
      return static_cast<Exact>(element);
    }
  });
}

void store(DType dtype, void* data, std::int64_t index, Exact value) {
  const Exact rounded = round_to(dtype, value);
  ops::with_dtype(dtype, [&]<class T>() {
    T& element = static_cast<T*>(data)[index];
    if constexpr (sizeof(T) == 2) {
      element.bits = encode_half(format_of(dtype), static_cast<double>(rounded));
    } else {
      element = static_cast<T>(rounded);
    }
  });
}

Exact round_to(DType dtype, Exact value) {
  if (dtype == DType::kFloat32) return static_cast<float>(value);
  if (dtype == DType::kFloat64) return static_cast<double>(value);
  if (!ops::is_float(dtype)) {
    // Adding zero turns -0 into 0.
    return std::isnan(value) ? 0 : std::clamp(std::rint(value), lowest(dtype), highest(dtype)) + 0;
  }
  if (!std::isfinite(value)) return value;
  const Exact step = ulp(dtype, value);
  const Exact rounded = std::rint(value / step) * step;
  return std::fabs(rounded) > highest(dtype) ? std::copysign(kInfinity, value) : rounded;
}

Exact ulp(DType dtype, Exact value) {
  if (!ops::is_float(dtype)) return 1;
  const FloatFormat format = format_of(dtype);
  const int exponent = std::clamp(std::ilogb(value), format.min_exponent(), format.max_exponent);
  return std::ldexp(1.0, exponent - format.fraction_bits);
}

Exact lowest(DType dtype) {
  if (ops::is_float(dtype)) return -highest(dtype);
  return dtype == DType::kUInt8 || dtype == DType::kBool ? 0 : -highest(dtype) - 1;
}

Exact highest(DType dtype) {
  if (dtype == DType::kBool) return 1;
  return ops::with_dtype(dtype, [&]<class T>() -> Exact {
    if constexpr (sizeof(T) == 2) {
      return dtype == DType::kFloat16 ? 0x1.ffcp15L : 0x1.fep127L;
    } else {
      return std::numeric_limits<T>::max();
    }
  });
}

Exact wrap_to(DType dtype, __int128_t value) {
  const __int128_t modulus = __int128_t{1} << (8 * ops::size_of(dtype));
  const auto least = static_cast<std::int64_t>(lowest(dtype));
  return static_cast<std::int64_t>(((value - least) % modulus + modulus) % modulus + least);
}

bool Expected::admits_anything() const { return low == -kInfinity && high == kInfinity; }

bool Expected::admits(Exact actual) const {
  if (admits_anything()) return true;
  return std::isnan(value) ? std::isnan(actual) : in_order(low, actual) && in_order(actual, high);
}

Exact Expected::ulp_error(Exact actual) const {
  if (std::isfinite(actual) && std::isfinite(value)) return std::fabs(actual - value) / unit;
  return admits(actual) ? 0 : kInfinity;
}

Expected anything() { return {0, -kInfinity, kInfinity, kInfinity}; }

Expected exactly(DType dtype, Exact value) {
  const Exact rounded = round_to(dtype, value);
  return {value, rounded, rounded, ulp(dtype, value)};
}

Expected within(DType dtype, Exact value, double max_ulp) {
  if (!std::isfinite(value) || max_ulp <= 0.5) return exactly(dtype, value);
  const Exact unit = ulp(dtype, value);
  // Rounding to nearest moves each end out by at most the half ULP that is held back here.
  const Exact slack = (max_ulp - 0.5) * unit;
  return {value, round_to(dtype, value - slack), round_to(dtype, value + slack), unit};
}

}  // namespace opbench

#pragma once

#include <concepts>
#include <cstdint>

namespace opbench::ops {

// A scalar is an operator's numeric attribute. It is typed integer or real: 2.0 is real.
class Scalar {
 public:
  constexpr Scalar() = default;
  template <std::integral T>
  constexpr Scalar(T value)
      : integer_(static_cast<std::int64_t>(value)), real_(static_cast<double>(value)) {}
  constexpr Scalar(double value) : is_integer_(false), real_(value) {}

  constexpr bool is_integer() const { return is_integer_; }
  // The result has a meaning only if is_integer().
  constexpr std::int64_t integer() const { return integer_; }
  constexpr double real() const { return real_; }

 private:
  bool is_integer_ = true;
  std::int64_t integer_ = 0;
  double real_ = 0;
};

}  // namespace opbench::ops

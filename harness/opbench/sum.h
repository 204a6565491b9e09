#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#include "opbench/exact.h"

namespace opbench {

template <class T>
concept Arithmetic = std::is_arithmetic_v<T>;

// A reference adds its terms to a Sum and returns it. The kernel may then be as far off as adding
// those terms in any order can be: half a ULP of their total size for each term. The bound carries
// through the operators here, so a mean or a softmax has it too.
class Sum {
 public:
  Sum& operator+=(Exact term) {
    value_ += term;
    magnitude_ += std::fabs(term);
    ++terms_;
    return *this;
  }

  friend Sum operator+(Sum sum, Arithmetic auto term) { return sum += static_cast<Exact>(term); }
  friend Sum operator+(Arithmetic auto term, Sum sum) { return sum + term; }
  friend Sum operator-(Sum sum, Arithmetic auto term) { return sum + -static_cast<Exact>(term); }
  friend Sum operator-(Arithmetic auto term, Sum sum) { return sum * -1 + term; }
  friend Sum operator*(Sum sum, Arithmetic auto x) { return sum.times(static_cast<Exact>(x)); }
  friend Sum operator*(Arithmetic auto x, Sum sum) { return sum * x; }
  friend Sum operator/(Sum sum, Arithmetic auto x) { return sum * (1 / static_cast<Exact>(x)); }
  friend Sum operator/(Arithmetic auto x, Sum sum) {
    return sum * (static_cast<Exact>(x) / sum.value_ / sum.value_);
  }

  operator Exact() const { return value_; }

  // Returns the size that the result would have if no terms cancelled.
  Exact magnitude() const { return magnitude_; }

  // Returns the most that rounding can change the result by, if a kernel adds in `working`.
  Exact error(ops::DType working) const {
    const auto roundings = static_cast<Exact>(terms_ == 0 ? 0 : terms_ + 1);
    return roundings * (magnitude_ * ulp(working, 1) / 2 + ulp(working, 0));
  }

 private:
  Sum& times(Exact factor) {
    value_ *= factor;
    magnitude_ *= std::fabs(factor);
    return *this;
  }

  Exact value_ = 0;
  Exact magnitude_ = 0;
  std::int64_t terms_ = 0;
};

}  // namespace opbench

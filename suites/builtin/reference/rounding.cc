#include "suites/builtin/reference/rounding.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace opbench::builtin {
namespace {

Exact to_integer(DType dtype, Exact value) {
  const Exact nearest = std::round(value);
  const Exact reach = 4 * ulp(working_dtype(dtype), 1) * std::fabs(nearest);
  return round_to(dtype, std::fabs(nearest - value) <= reach ? nearest : std::trunc(value));
}

Exact sum_in(DType working, Exact a, Exact b) {
  if (working == DType::kFloat32) return static_cast<float>(a) + static_cast<float>(b);
  return static_cast<double>(a) + static_cast<double>(b);
}

Expected stored_integer(const ops::Output& output, std::int64_t index, const Expected& result) {
  const auto convert = [&](Exact value) {
    return stored(output, index, whole(to_integer(output.dtype, value))).value;
  };
  const Expected integer{convert(round_to(working_dtype(output.dtype), result.value)),
                         convert(result.low), convert(result.high)};
  // Under `add`, the two ends may have wrapped apart.
  return integer.low <= integer.high ? integer : anything();
}

}  // namespace

Whole whole(Exact value) { return static_cast<std::int64_t>(value); }

DType working_dtype(DType dtype) {
  const bool wide = dtype == DType::kFloat64 || dtype == DType::kInt32 || dtype == DType::kInt64;
  return wide ? DType::kFloat64 : DType::kFloat32;
}

Expected bounded(DType working, Exact value, double max_ulp, Exact scale) {
  if (!std::isfinite(value) || (value == 0 && scale == 0)) return exactly(working, value);
  const Exact unit = ulp(working, std::max(std::fabs(value), scale));
  // The value was itself rounded to long double, which can decide a tie in float64 the wrong way.
  const Exact doubt =
      working == DType::kFloat64 ? std::fabs(value) * std::numeric_limits<Exact>::epsilon() : 0;
  const Exact slack = (max_ulp - 0.5) * unit + doubt;
  return {value, round_to(working, value - slack), round_to(working, value + slack), unit};
}

bool is_ordinary(DType working, Exact value) {
  const Exact size = std::fabs(value);
  return value == 0 || !std::isfinite(value) ||
         (size < highest(working) / 2 && size > 8 / highest(working));
}

Expected stored(const ops::Output& output, std::int64_t index, const Expected& result) {
  if (std::isinf(result.unit)) return result;
  if (!is_float(output.dtype)) return stored_integer(output, index, result);
  Expected sum = result;
  if (output.request == Request::kAdd) {
    const DType working = working_dtype(output.dtype);
    const Exact old = load(output.dtype, output.data, index);
    sum = {old + result.value, sum_in(working, old, result.low), sum_in(working, old, result.high),
           result.unit};
    if (std::isnan(sum.low) != std::isnan(sum.high)) return anything();
    if (std::isnan(sum.low)) sum.value = sum.low;
  }
  return {sum.value, round_to(output.dtype, sum.low), round_to(output.dtype, sum.high),
          std::max(sum.unit, ulp(output.dtype, sum.value))};
}

Expected stored(const ops::Output& output, std::int64_t index, Whole result) {
  if (output.request == Request::kAdd) result += whole(load(output.dtype, output.data, index));
  return exactly(output.dtype, wrap_to(output.dtype, result));
}

}  // namespace opbench::builtin

#include "suites/builtin/reference/rounding.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace opbench::builtin {
namespace {

Exact to_integer(DType dtype, DType working, Exact value) {
  const Exact nearest = std::rint(value);
  const Exact reach = 4 * ulp(working, 1) * std::fabs(nearest);
  return round_to(dtype, std::fabs(nearest - value) <= reach ? nearest : std::trunc(value));
}

Expected stored_integer(const ops::Output& output, Exact old, const Result& result) {
  const auto leave = [&](Whole value) { return wrap_to(output.dtype, value + whole(old)); };
  if (result.integer) return exactly(output.dtype, leave(*result.integer));
  const auto convert = [&](Exact value) {
    return leave(whole(to_integer(output.dtype, result.working, round_to(result.working, value))));
  };
  const Expected integer{convert(result.real.value), convert(result.real.low),
                         convert(result.real.high), std::max(result.real.unit, 1.0L)};
  // Under `add`, the two ends may have wrapped apart.
  return integer.low <= integer.high ? integer : anything();
}

}  // namespace

Whole whole(Exact value) { return static_cast<std::int64_t>(value); }

Exact sum_in(DType working, Exact a, Exact b) {
  if (working == DType::kFloat32) return static_cast<float>(a) + static_cast<float>(b);
  return static_cast<double>(a) + static_cast<double>(b);
}

DType working_dtype(DType dtype) {
  const bool wide = dtype == DType::kFloat64 || dtype == DType::kInt32 || dtype == DType::kInt64;
  return wide ? DType::kFloat64 : DType::kFloat32;
}

Result bounded(DType working, Exact value, double max_ulp, Exact scale) {
  if (!std::isfinite(value) || (value == 0 && scale == 0))
    return {{}, exactly(working, value), working};
  const Exact unit = ulp(working, std::max(std::fabs(value), scale));
  // The value was itself rounded to long double, which can decide a tie in float64 the wrong way.
  const Exact doubt =
      working == DType::kFloat64 ? std::fabs(value) * std::numeric_limits<Exact>::epsilon() : 0;
  const Exact slack = (max_ulp - 0.5) * unit + doubt;
  return {{},
          {value, round_to(working, value - slack), round_to(working, value + slack), unit},
          working};
}

Result unspecified() { return {{}, anything()}; }

Result unchanged(DType dtype, Exact value) {
  if (!is_float(dtype)) return {whole(value)};
  return {{}, exactly(working_dtype(dtype), value), working_dtype(dtype)};
}

bool is_ordinary(DType working, Exact value) {
  const Exact size = std::fabs(value);
  return value == 0 || !std::isfinite(value) ||
         (size < highest(working) / 8 && size > 8 / highest(working));
}

Exact value_of(const ops::Scalar& scalar) {
  return scalar.is_integer() ? static_cast<Exact>(scalar.integer()) : scalar.real();
}

Exact saturated(DType dtype, Exact value) {
  return is_float(dtype) ? value : round_to(dtype, std::trunc(value));
}

Exact converted(DType dtype, const ops::Scalar& scalar) {
  if (is_float(dtype)) return round_to(working_dtype(dtype), value_of(scalar));
  return scalar.is_integer() ? wrap_to(dtype, scalar.integer())
                             : to_integer(dtype, DType::kFloat64, scalar.real());
}

Expected stored(const ops::Output& output, std::int64_t index, const Result& result) {
  if (std::isinf(result.real.unit)) return anything();
  const bool adds = output.request == Request::kAdd;
  const Exact old = adds ? load(output.dtype, output.data, index) : 0;
  if (!is_float(output.dtype)) return stored_integer(output, old, result);
  Expected sum = result.real;
  if (adds) {
    sum = {old + sum.value, sum_in(result.working, old, sum.low),
           sum_in(result.working, old, sum.high), sum.unit};
  }
  return {sum.value, round_to(output.dtype, sum.low), round_to(output.dtype, sum.high),
          std::max(sum.unit, ulp(output.dtype, sum.value))};
}

}  // namespace opbench::builtin

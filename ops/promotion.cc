#include "opbench/ops/promotion.h"

#include "opbench/ops/convert.h"

namespace opbench::ops {

Promotion promote(const Info& info, Pass pass, DType input, std::span<const Scalar> scalars) {
  if (info.scalars == Scalars::kConverted || is_float(input) || scalars.empty())
    return {input, input};
  if (!scalars[0].is_integer())
    return {DType::kFloat64, pass == Pass::kForward ? DType::kFloat64 : input};
  const std::int64_t value = scalars[0].integer();
  if (with_dtype(input,
                 [&]<class T>() { return convert<std::int64_t>(convert<T>(value)) == value; })) {
    return {input, input};
  }
  return {value < 0 && info.scalars == Scalars::kExponent ? DType::kFloat64 : DType::kInt64, input};
}

}  // namespace opbench::ops

#include "opbench/ops/promotion.h"

#include <algorithm>

#include "opbench/ops/convert.h"

namespace opbench::ops {
namespace {

bool holds(DType dtype, const Scalar& scalar) {
  const std::int64_t value = scalar.integer();
  return with_dtype(dtype,
                    [&]<class T>() { return convert<std::int64_t>(convert<T>(value)) == value; });
}

}  // namespace

DType promoted_dtype(DType input, bool scalars_are_integers) {
  struct Row {
    bool applies;
    DType with_integers;
    DType otherwise;
  };
  // clang-format off
  const std::array<Row, 3> table{{
      // input                  integer scalars  otherwise
      {is_float(input),         input,           input},
      {input != DType::kBool,   input,           DType::kFloat64},
      {input == DType::kBool,   DType::kInt64,   DType::kFloat64},
  }};
  // clang-format on
  const Row& row = *std::ranges::find_if(table, &Row::applies);
  return scalars_are_integers ? row.with_integers : row.otherwise;
}

Promotion promote(const Info& info, Pass pass, DType input, std::span<const Scalar> scalars) {
  if (!info.promotes() || is_float(input) || scalars.empty()) return {input, input};
  const DType result = promoted_dtype(input, std::ranges::all_of(scalars, &Scalar::is_integer));
  const DType output = pass == Pass::kForward ? result : input;
  if (is_float(result) ||
      std::ranges::all_of(scalars, [&](const Scalar& s) { return holds(result, s); }))
    return {result, output};
  const bool has_fraction = info.scalars == Scalars::kExponent && scalars[0].integer() < 0;
  return {has_fraction ? DType::kFloat64 : DType::kInt64, output};
}

}  // namespace opbench::ops

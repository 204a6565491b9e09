#include <algorithm>
#include <cmath>

#include "suites/builtin/reference/evaluate.h"

namespace opbench::builtin {
namespace {

// Multiplies a range of values of `dtype` by m.
Result scaled(const Expected& power, DType dtype, const ops::Scalar& m) {
  const DType result = kept_dtype(dtype, m);
  if (!is_float(result)) return {whole(power.value) * m.integer()};
  const DType working = working_dtype(result);
  const Exact factor = round_to(working, value_of(m));
  const auto times = [&](Exact value) -> Exact {
    if (working == DType::kFloat32) return static_cast<float>(value) * static_cast<float>(factor);
    return static_cast<double>(value) * static_cast<double>(factor);
  };
  const Exact value = times(round_to(dtype, power.value));
  if (std::isnan(power.value)) return {{}, exactly(working, value), working};
  if (std::isnan(times(power.low)) || std::isnan(times(power.high))) return unspecified();
  const bool flips = std::signbit(factor);
  return {{},
          {value, times(flips ? power.high : power.low), times(flips ? power.low : power.high),
           ulp(working, value)},
          working};
}

}  // namespace

DType kept_dtype(DType input, const ops::Scalar& scalar) {
  if (is_float(input)) return input;
  if (!scalar.is_integer()) return DType::kFloat64;
  return input == DType::kBool ? DType::kInt64 : input;
}

Definition::Reference power_reference(const ops::Info& info, const Case& request) {
  const bool is_fused = info.name == "pow_mul_scalar";
  const ops::Scalar p = request.scalar(is_fused ? "exponent" : "scalar");
  const DType dtype = kept_dtype(request.dtype, p);
  const bool is_native = request.backend == "native" || request.backend == "unfused";
  return [=, &info, &request](std::size_t /*output*/, std::int64_t index) {
    const Exact x = request.input(0, index);
    Result result = forward_result(binary_rules().at("power").forward, info, dtype,
                                   {x, value_of(p), 1, working_dtype(dtype)});
    // oneDNN takes roots and reciprocals, which differ from pow() at the ends of the range.
    if (!is_native && (x == 0 || std::isinf(x) || !is_ordinary(result.working, result.real.value)))
      return anything();
    if (is_fused)
      result = scaled(stored(ops::View{nullptr, dtype, {}}, 0, result), dtype,
                      request.scalar("multiplier"));
    return stored(request.outputs[0], index, result);
  };
}

}  // namespace opbench::builtin

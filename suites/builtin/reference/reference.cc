#include "suites/builtin/reference/reference.h"

#include <algorithm>
#include <cmath>

#include "suites/builtin/reference/evaluate.h"

namespace opbench::builtin {
namespace {

using Reference = Definition::Reference;

// A reading says how a rule's two numbers come from a case.
struct Reading {
  const Rule* rule = nullptr;
  std::optional<Exact> scalar = {};
  bool scalar_first = false;
  DType dtype = DType::kFloat32;  // The rule is applied as to a tensor of this dtype.
};

const Rule* find(const Rules& rules, std::string_view name) {
  return rules.contains(name) ? &rules.at(name) : nullptr;
}

Reading reading_of(std::string_view name, const Case& request) {
  for (const Rules* rules : {&unary_rules(), &binary_rules()}) {
    if (const Rule* rule = find(*rules, name)) return {.rule = rule, .dtype = request.dtype};
  }
  const std::string_view binary = name.substr(0, name.rfind("_scalar"));
  Reading reading{.rule = find(scalar_rules(), name), .dtype = request.dtype};
  if (reading.rule == nullptr) reading.rule = find(binary_rules(), binary);
  if (reading.rule == nullptr) {
    reading.rule = find(binary_rules(), binary.substr(1));
    reading.scalar_first = true;
  }
  if (reading.rule == nullptr) throw std::logic_error("the operator has no reference");

  const ops::Scalar scalar = request.scalar("scalar");
  reading.scalar = converted(request.dtype, scalar);
  if (name == "mul_scalar" || name == "power_scalar") {
    reading.scalar = value_of(scalar);
    reading.dtype = kept_dtype(request.dtype, scalar);
  }
  return reading;
}

Reference rule_reference(const ops::Info& info, const Case& request) {
  return [&info, &request, reading = reading_of(info.name, request)](std::size_t output,
                                                                     std::int64_t index) {
    const bool forward = request.pass == Pass::kForward;
    const auto operand = [&](std::size_t k) {
      k += forward ? 0 : 1;
      return k < request.inputs.size() ? request.input(k, index) : 0;
    };
    Point point{operand(0), reading.scalar.value_or(operand(1)),
                forward ? 1 : request.input(0, index), working_dtype(reading.dtype)};
    if (reading.scalar_first) std::swap(point.a, point.b);
    const Rule& rule = *reading.rule;
    const Formula& factor =
        output == 1 || reading.scalar_first ? rule.second_factor : rule.first_factor;
    return stored(request.outputs[output], index,
                  forward ? forward_result(rule.forward, info, reading.dtype, point)
                          : backward_result(rule, factor, info, reading.dtype, point));
  };
}

// A sparse product visits only stored entries, so an absent 0 times infinity is 0.
Reference sparse_product_reference(const ops::Info& info, const Case& request) {
  return [&request, dense = rule_reference(info, request)](std::size_t output, std::int64_t index) {
    const std::size_t other = request.pass == Pass::kForward ? 1 : 2 - output;
    const bool is_visited = request.place_of(0, index) >= 0 && request.place_of(other, index) >= 0;
    return is_visited ? dense(output, index) : exactly(request.dtype, 0);
  };
}

Reference fill_reference(std::string_view name, const Case& request) {
  return [name, &request](std::size_t /*output*/, std::int64_t index) {
    const std::int64_t value = name == "arange" ? index : name == "ones" ? 1 : 0;
    return stored(request.outputs[0], index, unchanged(request.dtype, static_cast<Exact>(value)));
  };
}

// A tensor of integers is compared with a scalar's own value.
Exact compared(const Case& request, const char* name) {
  const ops::Scalar scalar = request.scalar(name);
  return is_float(request.dtype) ? converted(request.dtype, scalar) : value_of(scalar);
}

// This serves the scalar forms of the comparisons, maximum and minimum.
Reference comparison_reference(const ops::Info& info, const Case& request) {
  const Rule& rule = *reading_of(info.name, request).rule;
  return [&rule, &request, s = compared(request, "scalar")](std::size_t /*output*/,
                                                            std::int64_t index) {
    const Point point{request.input(request.inputs.size() - 1, index), s};
    const Exact result = request.pass == Pass::kForward
                             ? saturated(request.dtype, rule.forward.real(point))
                             : request.input(0, index) * rule.first_factor.real(point);
    return stored(request.outputs[0], index, unchanged(request.dtype, result));
  };
}

Reference clip_reference(const Case& request) {
  const Exact low = compared(request, "low");
  const Exact high = compared(request, "high");
  return [=, &request](std::size_t /*output*/, std::int64_t index) {
    const Exact x = request.input(request.inputs.size() - 1, index);
    const Exact raised = binary_rules().at("maximum").forward.real({x, low});
    const Exact clipped = binary_rules().at("minimum").forward.real({raised, high});
    const Exact passed = x < low || x > high ? 0 : request.input(0, index);
    const Exact result =
        request.pass == Pass::kForward ? saturated(request.dtype, clipped) : passed;
    return stored(request.outputs[0], index, unchanged(request.dtype, result));
  };
}

Reference sgd_reference(const ops::Info& info, const Case& request) {
  return [&info, &request](std::size_t output, std::int64_t index) {
    const DType working = working_dtype(request.dtype);
    const auto scalar = [&](const char* name) { return converted(working, request.scalar(name)); };
    const Exact weight = request.input(0, index);
    const Exact limit = scalar("clip_gradient");
    const Exact scaled = scalar("rescale_grad") * request.input(1, index);
    const Exact step = limit >= 0 ? std::clamp(scaled, -limit, limit) : scaled;
    Exact sum = 0;
    Exact size = 0;
    for (const Exact term : {scalar("momentum") * request.input(2, index), -scalar("lr") * step,
                             -scalar("lr") * scalar("wd") * weight, output == 0 ? weight : 0}) {
      sum += term;
      size += std::fabs(term);
    }
    const bool in_range =
        is_ordinary(working, step) && is_ordinary(working, weight) && is_ordinary(working, size);
    return stored(
        request.outputs[output], index,
        in_range ? bounded(working, sum, info.max_ulp, size + ulp(working, 0)) : unspecified());
  };
}

}  // namespace

Reference reference_of(const ops::Info& info, const Case& request) {
  const std::string_view name = info.name;
  if (name == "zeros" || name == "ones" || name == "arange") return fill_reference(name, request);
  if (name == "mul" && request.rooms[0].storage != Storage::kDense)
    return sparse_product_reference(info, request);
  if (name == "pow_mul_scalar" || (name == "power_scalar" && request.pass == Pass::kForward))
    return power_reference(info, request);
  if (name == "clip") return clip_reference(request);
  if (info.scalars == ops::Scalars::kCompared) return comparison_reference(info, request);
  if (name == "sgd_mom_update") return sgd_reference(info, request);
  if (name == "add_n") return add_n_reference(request);
  if (name == "split") return split_reference(request);
  if (name == "transpose") return transpose_reference(request);
  if (name == "matmul") return matmul_reference(info, request);
  if (std::ranges::count(info.parameters, "axes", &ops::Parameter::name) > 0)
    return line_reference(info, request);
  if (name.starts_with("broadcast_")) return broadcast_reference(info, request);
  return rule_reference(info, request);
}

}  // namespace opbench::builtin

#include "suites/builtin/reference/reference.h"

#include <algorithm>
#include <cmath>

#include "suites/builtin/reference/rounding.h"

namespace opbench::builtin {
namespace {

bool is_moderate(DType working, Exact value) { return is_ordinary(working, value * value * value); }

Expected forward(const ops::Info& info, const Rule& rule, const Case& request, std::int64_t index) {
  const ops::Output& output = request.outputs[0];
  const Exact a = request.input(0, index);
  const Exact b = request.inputs.size() > 1 ? request.input(1, index) : 0;
  if (!is_float(output.dtype) && rule.forward.whole != nullptr) {
    return stored(output, index, rule.forward.whole(whole(a), whole(b)));
  }
  const DType working = working_dtype(output.dtype);
  const Exact value = rule.forward.real(round_to(working, a), round_to(working, b));
  return stored(output, index, bounded(working, value, info.max_ulp));
}

Expected backward(const ops::Info& info, const Rule& rule, const Case& request, std::size_t which,
                  std::int64_t index) {
  const ops::Output& output = request.outputs[which];
  const Formula& formula = which == 0 ? rule.first_factor : rule.second_factor;
  Exact g = request.input(0, index);
  Exact a = request.inputs.size() > 1 ? request.input(1, index) : 0;
  Exact b = request.inputs.size() > 2 ? request.input(2, index) : 0;
  if (!is_float(output.dtype) && formula.whole != nullptr) {
    return stored(output, index,
                  whole(g) * whole(wrap_to(DType::kInt64, formula.whole(whole(a), whole(b)))));
  }
  const DType working = working_dtype(output.dtype);
  for (Exact* operand : {&g, &a, &b}) {
    *operand = round_to(working, *operand);
    if (rule.moderate_only && !is_moderate(working, *operand)) return anything();
  }
  const Exact factor = formula.real(a, b);
  if (info.gradient_ulp > 0.5 && !is_ordinary(working, factor)) return anything();
  return stored(output, index, bounded(working, g * factor, info.gradient_ulp));
}

}  // namespace

Definition::Reference reference_of(const ops::Info& info, const Case& request) {
  const Rules& rules = unary_rules().contains(info.name) ? unary_rules() : binary_rules();
  if (!rules.contains(info.name)) throw std::logic_error("the operator has no reference");
  return [&info, &request, &rule = rules.at(info.name)](std::size_t output, std::int64_t index) {
    return request.pass == Pass::kForward ? forward(info, rule, request, index)
                                          : backward(info, rule, request, output, index);
  };
}

}  // namespace opbench::builtin

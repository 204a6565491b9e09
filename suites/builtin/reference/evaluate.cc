#include "suites/builtin/reference/evaluate.h"

#include <cmath>

namespace opbench::builtin {
namespace {

std::optional<Whole> on_integers(const Formula& formula, DType dtype, const Point& point) {
  if (is_float(dtype) || formula.whole == nullptr) return std::nullopt;
  return formula.whole(whole(point.a), whole(point.b));
}

// Large integers lose bits on their way into floating point.
Point in_working_dtype(const Point& p) {
  return {round_to(p.working, p.a), round_to(p.working, p.b), round_to(p.working, p.g), p.working};
}

Exact scale_of(const Formula& formula, const Point& point) {
  const Exact scale = formula.scale == nullptr ? 0 : formula.scale(point) * std::fabs(point.g);
  return std::isfinite(scale) ? scale : 0;
}

}  // namespace

Result forward_result(const Formula& formula, const ops::Info& info, DType dtype,
                      const Point& point) {
  if (const auto integer = on_integers(formula, dtype, point)) return {integer};
  const Point p = in_working_dtype(point);
  return bounded(p.working, formula.real(p), info.max_ulp, scale_of(formula, p));
}

Result backward_result(const Rule& rule, const Formula& factor, const ops::Info& info, DType dtype,
                       const Point& point) {
  if (const auto integer = on_integers(factor, dtype, point)) {
    return {
        whole(wrap_to(DType::kInt64, whole(point.g) * whole(wrap_to(DType::kInt64, *integer))))};
  }
  const Point p = in_working_dtype(point);
  const Exact value = factor.real(p);
  if (rule.backward_domain != nullptr && !rule.backward_domain(p)) return unspecified();
  if (info.gradient_ulp > 0.5 && !is_ordinary(p.working, value)) return unspecified();
  return bounded(p.working, p.g * value, info.gradient_ulp, scale_of(factor, p));
}

}  // namespace opbench::builtin

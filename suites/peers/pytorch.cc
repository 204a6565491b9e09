// This peer has PyTorch's elementwise operators, and writes into tensors made ahead of time.
#include "suites/peers/aten.h"

namespace opbench::peers {
namespace {

using Out = at::Tensor&;
using Function = void (*)(Out, In, In);

Calls bind(Function function, const Operands& o) {
  const c10::InferenceMode while_binding;
  const Case& c = o.request;
  return on_threads(
      o.threads, repeated([function, out = tensor_of(c.outputs[0]), a = tensor_of(c.inputs.front()),
                           b = tensor_of(c.inputs.back())]() mutable { function(out, a, b); }));
}

void offer_function(Library& lib, DType dtype, std::string_view op, Function function) {
  offer(lib, {op, dtype, [function](const Operands& o) { return bind(function, o); }});
}

// PyTorch gives an integer result only for these.
void offer_exact_functions(Library& lib, DType dtype) {
  const auto add = std::bind_front(offer_function, std::ref(lib), dtype);
  add("identity", [](Out y, In a, In) { y.copy_(a); });
  // relu and square reduce to these two calls. Their own forms with an output make a copy.
  add("relu", [](Out y, In a, In) { at::clamp_min_out(y, a, 0); });
  add("square", [](Out y, In a, In) { at::pow_out(y, a, 2); });
  add("negative", [](Out y, In a, In) { at::neg_out(y, a); });
  add("rint", [](Out y, In a, In) { at::round_out(y, a); });
  add("fix", [](Out y, In a, In) { at::trunc_out(y, a); });
  add("abs", [](Out y, In a, In) { at::abs_out(y, a); });
  add("sign", [](Out y, In a, In) { at::sign_out(y, a); });
  add("floor", [](Out y, In a, In) { at::floor_out(y, a); });
  add("ceil", [](Out y, In a, In) { at::ceil_out(y, a); });
  add("trunc", [](Out y, In a, In) { at::trunc_out(y, a); });
  add("add", [](Out y, In a, In b) { at::add_out(y, a, b); });
  add("sub", [](Out y, In a, In b) { at::sub_out(y, a, b); });
  add("mul", [](Out y, In a, In b) { at::mul_out(y, a, b); });
  add("mod", [](Out y, In a, In b) { at::remainder_out(y, a, b); });
  add("power", [](Out y, In a, In b) { at::pow_out(y, a, b); });
  add("maximum", [](Out y, In a, In b) { at::maximum_out(y, a, b); });
  add("minimum", [](Out y, In a, In b) { at::minimum_out(y, a, b); });
  add("equal", [](Out y, In a, In b) { at::eq_out(y, a, b); });
  add("not_equal", [](Out y, In a, In b) { at::ne_out(y, a, b); });
  add("less", [](Out y, In a, In b) { at::lt_out(y, a, b); });
  add("less_equal", [](Out y, In a, In b) { at::le_out(y, a, b); });
  add("greater", [](Out y, In a, In b) { at::gt_out(y, a, b); });
  add("greater_equal", [](Out y, In a, In b) { at::ge_out(y, a, b); });
  add("broadcast_add", [](Out y, In a, In b) { at::add_out(y, a, b); });
  add("broadcast_sub", [](Out y, In a, In b) { at::sub_out(y, a, b); });
  add("broadcast_mul", [](Out y, In a, In b) { at::mul_out(y, a, b); });
  if (ops::is_float(dtype)) return;
  add("div", [](Out y, In a, In b) { at::div_out(y, a, b, "trunc"); });
}

void offer_float_functions(Library& lib, DType dtype) {
  const auto add = std::bind_front(offer_function, std::ref(lib), dtype);
  add("softrelu", [](Out y, In a, In) { at::softplus_out(y, a); });
  add("gammaln", [](Out y, In a, In) { at::lgamma_out(y, a); });
  add("degrees", [](Out y, In a, In) { at::rad2deg_out(y, a); });
  add("radians", [](Out y, In a, In) { at::deg2rad_out(y, a); });
  add("sigmoid", [](Out y, In a, In) { at::sigmoid_out(y, a); });
  add("reciprocal", [](Out y, In a, In) { at::reciprocal_out(y, a); });
  add("sqrt", [](Out y, In a, In) { at::sqrt_out(y, a); });
  add("rsqrt", [](Out y, In a, In) { at::rsqrt_out(y, a); });
  add("exp", [](Out y, In a, In) { at::exp_out(y, a); });
  add("expm1", [](Out y, In a, In) { at::expm1_out(y, a); });
  add("log", [](Out y, In a, In) { at::log_out(y, a); });
  add("log2", [](Out y, In a, In) { at::log2_out(y, a); });
  add("log10", [](Out y, In a, In) { at::log10_out(y, a); });
  add("log1p", [](Out y, In a, In) { at::log1p_out(y, a); });
  add("sin", [](Out y, In a, In) { at::sin_out(y, a); });
  add("cos", [](Out y, In a, In) { at::cos_out(y, a); });
  add("tan", [](Out y, In a, In) { at::tan_out(y, a); });
  add("sinh", [](Out y, In a, In) { at::sinh_out(y, a); });
  add("cosh", [](Out y, In a, In) { at::cosh_out(y, a); });
  add("tanh", [](Out y, In a, In) { at::tanh_out(y, a); });
  add("arcsin", [](Out y, In a, In) { at::asin_out(y, a); });
  add("arccos", [](Out y, In a, In) { at::acos_out(y, a); });
  add("arctan", [](Out y, In a, In) { at::atan_out(y, a); });
  add("arcsinh", [](Out y, In a, In) { at::asinh_out(y, a); });
  add("arccosh", [](Out y, In a, In) { at::acosh_out(y, a); });
  add("arctanh", [](Out y, In a, In) { at::atanh_out(y, a); });
  add("div", [](Out y, In a, In b) { at::div_out(y, a, b); });
  add("broadcast_div", [](Out y, In a, In b) { at::div_out(y, a, b); });
  add("hypot", [](Out y, In a, In b) { at::hypot_out(y, a, b); });
}

}  // namespace
}  // namespace opbench::peers

OPBENCH_LIBRARY(lib) {
  for (const opbench::DType dtype : opbench::ops::kDTypes) {
    opbench::peers::offer_exact_functions(lib, dtype);
    if (opbench::ops::is_float(dtype)) opbench::peers::offer_float_functions(lib, dtype);
  }
}

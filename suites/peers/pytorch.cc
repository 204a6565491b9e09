// This peer runs PyTorch's ATen without autograd, and writes into tensors made ahead of time.
#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <c10/core/InferenceMode.h>

#include "suites/peers/peer.h"

namespace opbench::peers {
namespace {

using Out = at::Tensor&;
using In = const at::Tensor&;
using Function = void (*)(Out, In, In);

at::Tensor tensor_of(const ops::ConstView& view) {
  const auto type = view.dtype == DType::kFloat16   ? at::kHalf
                    : view.dtype == DType::kFloat32 ? at::kFloat
                    : view.dtype == DType::kFloat64 ? at::kDouble
                                                    : at::kLong;
  return at::from_blob(const_cast<void*>(view.data),
                       {view.shape.extents().data(), view.shape.rank()}, type);
}

// MKL keeps a thread count of its own.
Calls on_threads(int threads, const Calls& calls) {
  return [=](std::int64_t iterations) {
    static int current = 0;
    if (std::exchange(current, threads) != threads) at::set_num_threads(threads);
    const c10::InferenceMode while_running;
    calls(iterations);
  };
}

Calls bind(Function function, const Operands& o) {
  const c10::InferenceMode while_binding;
  const auto flat = [&](const void* data) {
    return tensor_of({data == nullptr ? o.a : data, o.dtype, {o.size}});
  };
  return on_threads(o.threads, repeated([function, out = flat(o.out), a = flat(o.a),
                                         b = flat(o.b)]() mutable { function(out, a, b); }));
}

// These are the operands of an operator that works along an axis.
struct Along {
  std::vector<at::Tensor> in;
  std::vector<at::Tensor> out;
  std::int64_t axis = -1;
};

Along along(const Case& request) {
  Along operands;
  for (const auto& input : request.inputs) operands.in.push_back(tensor_of(input));
  for (const auto& output : request.outputs) operands.out.push_back(tensor_of(output));
  if (std::ranges::count(request.attributes, "axis", &Attribute::name) > 0)
    operands.axis = request.integer("axis");
  return operands;
}

// `bind` takes an Along, and returns one call.
void offer_along(Library& lib, std::string_view op, Pass pass, auto bind, bool is_checked = true) {
  for (const DType dtype : {DType::kFloat16, DType::kFloat32, DType::kFloat64}) {
    // On most processors PyTorch has only a plain loop for a float16 product.
    if (op == "matmul" && dtype != DType::kFloat32) continue;
    const auto calls = [bind](const Operands& o) {
      const c10::InferenceMode while_binding;
      return on_threads(o.threads, repeated(bind(along(o.request))));
    };
    // Along columns, PyTorch rounds a float16 softmax twice.
    const bool rounds = dtype == DType::kFloat16 && op == "softmax";
    offer(lib, {op, dtype, calls, 0, is_checked && !rounds, pass});
  }
}

void offer_along_axes(Library& lib) {
  const auto add = [&](std::string_view op, auto forward, auto backward) {
    const auto plainly = [](auto call) {
      return [call](Along t) { return [call, t]() mutable { call(t); }; };
    };
    offer_along(lib, op, Pass::kForward, plainly(forward));
    // The gradient of max has zeros of either sign.
    offer_along(lib, op, Pass::kBackward, plainly(backward), op != "max");
  };
  add(
      "sum", [](Along& t) { at::sum_out(t.out[0], t.in[0], t.axis, true); },
      [](Along& t) { t.out[0].copy_(t.in[0]); });
  add(
      "mean", [](Along& t) { at::mean_out(t.out[0], t.in[0], t.axis, true); },
      [](Along& t) { t.out[0].copy_(t.in[0] / t.out[0].size(t.axis)); });
  add(
      "max", [](Along& t) { at::amax_out(t.out[0], t.in[0], t.axis, true); },
      [](Along& t) { at::eq_out(t.out[0], t.in[1], t.in[2]).mul_(t.in[0]); });
  add(
      "argmax", [](Along& t) { at::argmax_out(t.out[0], t.in[0], t.axis, true); },
      [](Along& t) { t.out[0].zero_(); });
  add(
      "softmax", [](Along& t) { at::_softmax_out(t.out[0], t.in[0], t.axis, false); },
      [](Along& t) {
        at::_softmax_backward_data_out(t.out[0], t.in[0], t.in[1], t.axis, t.in[0].scalar_type());
      });
  add(
      "log_softmax", [](Along& t) { at::_log_softmax_out(t.out[0], t.in[0], t.axis, false); },
      [](Along& t) {
        at::_log_softmax_backward_data_out(t.out[0], t.in[0], t.in[1], t.axis,
                                           t.in[0].scalar_type());
      });
  const auto transpose = [](Along& t) { t.out[0].copy_(t.in[0].transpose(-2, -1)); };
  add("transpose", transpose, transpose);
  add(
      "matmul", [](Along& t) { at::mm_out(t.out[0], t.in[0], t.in[1]); },
      [](Along& t) {
        at::mm_out(t.out[0], t.in[0], t.in[2].t());
        at::mm_out(t.out[1], t.in[1].t(), t.in[0]);
      });

  // These two allocate their results, as their forms with an output make a copy. The backward pass
  // is given the moments, which ours works out again.
  const auto normalise = [](In x, In gamma, In beta) {
    return at::native_layer_norm(x, gamma.sizes(), gamma, beta, 1e-5);
  };
  const auto forward = [=](const Along& t) {
    return [=] { normalise(t.in[0], t.in[1], t.in[2]); };
  };
  const auto backward = [=](const Along& t) {
    return [t, saved = normalise(t.in[1], t.in[2], t.in[2])] {
      at::native_layer_norm_backward(t.in[0], t.in[1], t.in[2].sizes(), std::get<1>(saved),
                                     std::get<2>(saved), t.in[2], t.in[2], {true, true, true});
    };
  };
  offer_along(lib, "layer_norm", Pass::kForward, forward, false);
  offer_along(lib, "layer_norm", Pass::kBackward, backward, false);
}

void offer_functions(Library& lib) {
  const auto add = [&](std::string_view op, Function function) {
    for (const DType dtype : {DType::kFloat16, DType::kFloat32, DType::kFloat64})
      offer(lib, {op, dtype, [function](const Operands& o) { return bind(function, o); }});
  };
  add("identity", [](Out y, In a, In) { y.copy_(a); });
  // relu and square reduce to these two calls. Their own forms with an output make a copy.
  add("relu", [](Out y, In a, In) { at::clamp_min_out(y, a, 0); });
  add("square", [](Out y, In a, In) { at::pow_out(y, a, 2); });
  add("softrelu", [](Out y, In a, In) { at::softplus_out(y, a); });
  add("negative", [](Out y, In a, In) { at::neg_out(y, a); });
  add("gammaln", [](Out y, In a, In) { at::lgamma_out(y, a); });
  add("rint", [](Out y, In a, In) { at::round_out(y, a); });
  add("degrees", [](Out y, In a, In) { at::rad2deg_out(y, a); });
  add("radians", [](Out y, In a, In) { at::deg2rad_out(y, a); });
  add("fix", [](Out y, In a, In) { at::trunc_out(y, a); });
  add("abs", [](Out y, In a, In) { at::abs_out(y, a); });
  add("sign", [](Out y, In a, In) { at::sign_out(y, a); });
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
  add("floor", [](Out y, In a, In) { at::floor_out(y, a); });
  add("ceil", [](Out y, In a, In) { at::ceil_out(y, a); });
  add("trunc", [](Out y, In a, In) { at::trunc_out(y, a); });
  add("arcsin", [](Out y, In a, In) { at::asin_out(y, a); });
  add("arccos", [](Out y, In a, In) { at::acos_out(y, a); });
  add("arctan", [](Out y, In a, In) { at::atan_out(y, a); });
  add("arcsinh", [](Out y, In a, In) { at::asinh_out(y, a); });
  add("arccosh", [](Out y, In a, In) { at::acosh_out(y, a); });
  add("arctanh", [](Out y, In a, In) { at::atanh_out(y, a); });
  add("add", [](Out y, In a, In b) { at::add_out(y, a, b); });
  add("sub", [](Out y, In a, In b) { at::sub_out(y, a, b); });
  add("mul", [](Out y, In a, In b) { at::mul_out(y, a, b); });
  add("div", [](Out y, In a, In b) { at::div_out(y, a, b); });
  add("mod", [](Out y, In a, In b) { at::remainder_out(y, a, b); });
  add("power", [](Out y, In a, In b) { at::pow_out(y, a, b); });
  add("maximum", [](Out y, In a, In b) { at::maximum_out(y, a, b); });
  add("minimum", [](Out y, In a, In b) { at::minimum_out(y, a, b); });
  add("hypot", [](Out y, In a, In b) { at::hypot_out(y, a, b); });
  add("equal", [](Out y, In a, In b) { at::eq_out(y, a, b); });
  add("not_equal", [](Out y, In a, In b) { at::ne_out(y, a, b); });
  add("less", [](Out y, In a, In b) { at::lt_out(y, a, b); });
  add("less_equal", [](Out y, In a, In b) { at::le_out(y, a, b); });
  add("greater", [](Out y, In a, In b) { at::gt_out(y, a, b); });
  add("greater_equal", [](Out y, In a, In b) { at::ge_out(y, a, b); });
}

}  // namespace
}  // namespace opbench::peers

OPBENCH_LIBRARY(lib) {
  opbench::peers::offer_functions(lib);
  opbench::peers::offer_along_axes(lib);
}

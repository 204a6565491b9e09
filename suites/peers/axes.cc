// This peer has PyTorch's operators that work along axes. A backward pass without a kernel of its
// own is made of the fewest calls that give it.
#include "suites/peers/aten.h"

namespace opbench::peers {
namespace {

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

}  // namespace
}  // namespace opbench::peers

OPBENCH_LIBRARY(lib) { opbench::peers::offer_along_axes(lib); }

#include <cstring>

#include "opbench/ops/checks.h"
#include "opbench/ops/cuda/plans/plans.h"
#include "opbench/ops/families/powers.h"
#include "opbench/ops/families/rules.h"
#include "opbench/ops/promotion.h"

namespace opbench::ops::cuda {
namespace {

// Returns the first kernel that `choose` finds among those under the operator's name.
template <class Choose>
auto find_kernel(const Operator& op, const Choose& choose) {
  for (const auto part :
       {power_kernels(), algebraic_kernels(), exponential_kernels(), trigonometric_kernels(),
        gamma_kernels(), binary_kernels(), scalar_kernels(), other_kernels()}) {
    const auto found = std::ranges::find(part, op.info.name, &ElementwiseKernels::name);
    if (found != part.end() && choose(*found) != nullptr) return choose(*found);
  }
  throw Error("has no GPU kernel");
}

ChainedArguments chained(PromotedArguments arguments, std::span<const Scalar> scalars) {
  const DType power = promoted_dtype(arguments.input, scalars[0].is_integer());
  for (std::size_t k = 0; const DType stage : {power, arguments.output}) {
    arguments.map.scalars[k] = is_float(stage) ? bit_cast<std::uint64_t>(scalars[k].real())
                                               : bit_cast<std::uint64_t>(scalars[k].integer());
    ++k;
  }
  return {arguments, power};
}

}  // namespace

Launches plan_elementwise(Stream stream, const Operator& op, const Call& call) {
  const auto [kernel, binding, scalars] = check_elementwise(op, call);
  MapArguments arguments;
  std::array<Sink, kMaxOutputs> sinks{};
  for (std::size_t k = 0; k < call.outputs.size(); ++k)
    sinks[k] = {call.outputs[k].data, binding.requests[k]};
  arguments.target = target_of(sinks, leading_operand(call).shape.elements(), binding.output);
  for (std::size_t k = 0; k < call.inputs.size(); ++k) arguments.inputs[k] = call.inputs[k].data;
  const std::int64_t size = size_of(op.kernel(call.pass, kernel).compute);
  for (std::size_t k = 0; k < kMaxScalars; ++k) {
    std::memcpy(&arguments.scalars[k], advance(scalars.get(), static_cast<std::int64_t>(k) * size),
                static_cast<std::size_t>(size));
  }

  const auto pass = static_cast<std::size_t>(call.pass);
  const std::size_t dtype = index_of(kernel);
  const PromotedArguments promoted{arguments, binding.input, binding.output};
  Launches launches;
  if (kernel == binding.input) {
    add(launches, find_kernel(op, [&](const ElementwiseKernels& k) { return k.map[pass][dtype]; }),
        arguments, vectors_of(arguments.target, kernel), stream);
  } else if (&op == fused_operators().data()) {
    add(launches, chained_kernel(), chained(promoted, call.scalars), arguments.target.count,
        stream);
  } else {
    add(launches,
        find_kernel(op, [&](const ElementwiseKernels& k) { return k.promoted[pass][dtype]; }),
        promoted, arguments.target.count, stream);
  }
  return launches;
}

}  // namespace opbench::ops::cuda

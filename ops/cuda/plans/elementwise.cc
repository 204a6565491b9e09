#include <cstring>

#include "opbench/ops/checks.h"
#include "opbench/ops/cuda/plans/plans.h"
#include "opbench/ops/families/rules.h"

namespace opbench::ops::cuda {
namespace {

const ElementwiseKernels& kernels_of(std::string_view name) {
  for (const auto part : {algebraic_kernels(), exponential_kernels(), trigonometric_kernels(),
                          gamma_kernels(), binary_kernels(), scalar_kernels(), other_kernels()}) {
    const auto found = std::ranges::find(part, name, &ElementwiseKernels::name);
    if (found != part.end()) return *found;
  }
  throw Error("has no GPU kernel");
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

  const ElementwiseKernels& kernels = kernels_of(op.info.name);
  const auto pass = static_cast<std::size_t>(call.pass);
  Launches launches;
  if (kernel == binding.input) {
    add(launches, kernels.map[pass][index_of(kernel)], arguments,
        vectors_of(arguments.target, kernel), stream);
  } else {
    add(launches, kernels.promoted[pass][index_of(kernel)],
        {arguments, binding.input, binding.output}, arguments.target.count, stream);
  }
  return launches;
}

}  // namespace opbench::ops::cuda

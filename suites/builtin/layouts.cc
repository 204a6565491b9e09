#include "suites/builtin/layouts.h"

#include <opbench/ops/ops.h>

#include "opbench/ops/families/stages.h"
#include "opbench/ops/sparse/inference.h"
#include "suites/builtin/stretches.h"

namespace opbench::builtin {
namespace {

constexpr std::int64_t kMaxOperands = 4096;

std::size_t operand_count(std::int64_t count, const std::string& name) {
  if (count < 1 || count > kMaxOperands) {
    throw std::invalid_argument(name + " must be from 1 to 4096, not " + std::to_string(count));
  }
  return static_cast<std::size_t>(count);
}

Layout reversed_if_backward(Layout forward, const Case& request) {
  if (request.pass == Pass::kBackward) std::swap(forward.inputs, forward.outputs);
  return forward;
}

Layout elementwise_layout(const ops::Operator& op, const Case& request) {
  const ops::Kernel& kernel = op.kernel(request.pass, request.dtype);
  Layout layout;
  for (std::size_t k = 0; k < kernel.inputs; ++k) {
    layout.inputs.push_back({request.dtype, request.shape,
                             request.dtype == DType::kBool ? Domain{0, 1} : kernel.domains[k]});
  }
  const DType result = result_dtype(op, request.dtype, scalars_of(op, request));
  layout.outputs.assign(kernel.outputs,
                        {request.pass == Pass::kForward ? result : request.dtype, request.shape});
  return layout;
}

Layout add_n_layout(const Case& request) {
  const Operand operand{request.dtype, request.shape};
  return reversed_if_backward(
      {std::vector(operand_count(request.integer("inputs"), "inputs"), operand), {operand}},
      request);
}

Layout broadcast_layout(const ops::Operator& op, const Case& request) {
  const auto [a, b] = stretched_shapes(request.shape, request.text("stretch"));
  const Shape result = ops::broadcast_shape(a, b);
  const bool forward = request.pass == Pass::kForward;
  Layout layout = elementwise_layout(op, request);
  const std::array shapes{result, a, b};
  for (std::size_t k = 0; k < layout.inputs.size(); ++k)
    layout.inputs[k].shape = shapes.at(forward ? k + 1 : k);
  for (std::size_t k = 0; k < layout.outputs.size(); ++k)
    layout.outputs[k].shape = shapes.at(forward ? k : k + 1);
  return layout;
}

// If `slices` is 0, this takes as few as divide the axis, so that every shape has a case.
Layout split_layout(const Case& request) {
  const ops::Scalar axis = request.scalar("axis");
  std::int64_t slices = request.integer("slices");
  if (slices == 0) {
    const auto rank = static_cast<std::int64_t>(ops::slice_shape(request.shape, axis, 1).rank());
    const std::int64_t extent =
        request.shape[static_cast<std::size_t>((axis.integer() + rank) % rank)];
    for (slices = 2; slices <= kMaxOperands && extent % slices != 0;) ++slices;
    if (slices > kMaxOperands) slices = 1;
  }
  const Operand slice{request.dtype, ops::slice_shape(request.shape, axis, slices)};
  return reversed_if_backward(
      {{{request.dtype, request.shape}}, std::vector(operand_count(slices, "slices"), slice)},
      request);
}

Layout lines_layout(const ops::Operator& op, const Case& request) {
  const std::vector<ops::Scalar> scalars = scalars_of(op, request);
  const auto [inputs, outputs] = ops::lines::shapes_of(op, request.pass, request.shape, scalars);
  const bool forward = request.pass == Pass::kForward;
  Layout layout;
  for (const Shape& shape : inputs) layout.inputs.push_back({request.dtype, shape, op.info.domain});
  if (!forward && op.info.range) layout.inputs.back().range = *op.info.range;
  for (const Shape& shape : outputs)
    layout.outputs.push_back(
        {forward ? result_dtype(op, request.dtype, scalars) : request.dtype, shape});
  return layout;
}

Layout transpose_layout(const Case& request) {
  const Shape shape = request.shape.rank() == 1 ? as_matrix(request.shape[0]) : request.shape;
  const Shape result =
      ops::transposed_shape(shape, request.scalar("axis"), request.scalar("other_axis"));
  return reversed_if_backward({{{request.dtype, shape}}, {{request.dtype, result}}}, request);
}

Layout matmul_layout(const Case& request) {
  const auto matrix = [&](const char* rows, const char* columns) {
    return Operand{request.dtype, {request.sizes[rows], request.sizes[columns]}};
  };
  const Operand a = matrix("m", "k");
  const Operand b = matrix("k", "n");
  const Operand c = matrix("m", "n");
  const double flops = 2 * static_cast<double>(request.shape.elements());
  if (request.pass == Pass::kForward) return {{a, b}, {c}, 0, flops};
  return {{c, a, b}, {a, b}, 0, 2 * flops};
}

Layout layout_by_family(const ops::Operator& op, const Case& request) {
  switch (op.family) {
    case ops::Family::kArange:
      return {{}, {{request.dtype, request.shape}}};
    case ops::Family::kAddN:
      return add_n_layout(request);
    case ops::Family::kBroadcast:
      return broadcast_layout(op, request);
    case ops::Family::kSplit:
      return split_layout(request);
    case ops::Family::kLines:
      return lines_layout(op, request);
    case ops::Family::kTranspose:
      return transpose_layout(request);
    case ops::Family::kMatmul:
      return matmul_layout(request);
    case ops::Family::kElementwise:
      break;
  }
  return elementwise_layout(op, request);
}

Layout with_storages(Layout layout, const ops::Operator& op, const Case& request) {
  if (request.storages == std::vector{Storage::kDense}) return layout;
  if (request.device != Device::kCpu) throw Skip("the GPU kernels are dense");
  if (request.backend != "native" && request.backend != "auto")
    throw Skip("back end " + request.backend + " is dense");
  if (request.storages.size() > layout.inputs.size())
    throw Skip("the pass has fewer inputs than the storage names");
  std::vector<Storage> storages = request.storages;
  storages.resize(layout.inputs.size(), storages.back());
  for (std::size_t k = 0; k < storages.size(); ++k) {
    Operand& input = layout.inputs[k];
    input.storage = storages[k];
    if (input.storage == Storage::kCsr && input.shape.rank() != 2)
      throw Skip("the inputs have three axes, and csr has two");
  }
  const Storage result =
      ops::sparse::infer_storage(op, request.pass, storages, request.dtype, scalars_of(op, request))
          .output;
  for (Operand& output : layout.outputs) output.storage = result;
  return layout;
}

}  // namespace

Attributes attributes_of(const ops::Operator& op) {
  Attributes attributes;
  for (std::size_t k = 0; k < op.info.parameter_count(); ++k) {
    const auto& [name, example] = op.info.parameters[k];
    Attribute& attribute = attributes.emplace_back(Attribute{std::string(name), example.real()});
    if (example.is_integer()) attribute.value = example.integer();
  }
  if (op.family == ops::Family::kAddN) attributes.push_back({"inputs", std::int64_t{4}});
  if (op.family == ops::Family::kBroadcast) attributes.push_back({"stretch", "MKL+M1L"});
  if (op.family == ops::Family::kSplit) attributes.push_back({"slices", std::int64_t{0}});
  return attributes;
}

std::vector<Dimension> dimensions_of(const ops::Operator& op) {
  if (op.family != ops::Family::kMatmul) return {};
  return {{"m", {1, 16, 256}}, {"n", {256}}, {"k", {128}}};
}

std::vector<ops::Scalar> scalars_of(const ops::Operator& op, const Case& request) {
  std::vector<ops::Scalar> scalars;
  for (std::size_t k = 0; k < op.info.parameter_count(); ++k) {
    scalars.push_back(request.scalar(op.info.parameters[k].name));
  }
  return scalars;
}

Layout layout_of(const ops::Operator& op, const Case& request) {
  if (request.device != Device::kCpu && request.backend != "native" && request.backend != "auto")
    throw Skip("back end " + request.backend + " runs on the CPU");
  return with_request(with_storages(layout_by_family(op, request), op, request), request.request);
}

}  // namespace opbench::builtin

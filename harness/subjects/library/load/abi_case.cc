#include "harness/subjects/library/load/abi_case.h"

#include <algorithm>

#include "harness/cases/selection.h"
#include "harness/subjects/library/catalog/description.h"
#include "opbench/ops/engine.h"
#include "opbench/sized.h"
#include "results/cases/shapes.h"

namespace opbench::harness {

AbiCase::AbiCase(const Parameters& params, const Tensors& tensors)
    : case_(make_sized<opbench_case>()) {
  const auto code = [](const std::string& name, std::span<const std::string_view> names) {
    return static_cast<std::int32_t>(choose(name, names));
  };
  case_.op = params["op"].c_str();
  case_.pass = code(params["pass"], ops::kPassNames);
  case_.dtype = code(params["dtype"], ops::kDTypeNames);
  const Shape shape(results::extents_of(params["shape"]));
  case_.rank = static_cast<std::int32_t>(shape.rank());
  std::ranges::copy(shape.extents(), std::begin(case_.shape));
  case_.request = code(params["request"], ops::kRequestNames);
  case_.mode = params["mode"].empty() ? OPBENCH_NEVER : code(params["mode"], ops::kModeNames);
  case_.threads = std::stoi(params["threads"]);
  case_.device = code(params["device"], kDeviceNames);
  case_.stream = tensors.stream;
  case_.policy = params.is_default("policy") ? nullptr : params["policy"].c_str();
  case_.backend = params["backend"].c_str();
  case_.storage = params["storage"].c_str();
  case_.density = density_of(params);

  for (const auto& [name, text] : params.attributes)
    attributes_.push_back(parse_attribute(name, text));
  abi_attributes_ = to_abi(attributes_);
  attribute_list_ = pointers_to(abi_attributes_);
  case_.attributes = attribute_list_.data();
  case_.attribute_count = static_cast<std::uint32_t>(attribute_list_.size());

  for (std::size_t k = 0; k < tensors.inputs.size(); ++k) {
    operands_.emplace_back(to_abi(tensors.layout.inputs[k])).data = tensors.inputs[k];
  }
  for (std::size_t k = 0; k < tensors.outputs.size(); ++k) {
    operands_.emplace_back(to_abi(tensors.layout.outputs[k])).data = tensors.outputs[k];
  }
  auto operand = operands_.begin();
  for (const auto* side : {&tensors.input_indices, &tensors.output_indices}) {
    for (const auto& pattern : *side) {
      operand->indices = pattern->indices.data();
      operand->offsets = pattern->offsets.data();
      (operand++)->stored = &pattern->stored;
    }
  }
  operand_list_ = pointers_to(operands_);
  case_.inputs = operand_list_.data();
  case_.input_count = static_cast<std::uint32_t>(tensors.inputs.size());
  case_.outputs = operand_list_.data() + tensors.inputs.size();
  case_.output_count = static_cast<std::uint32_t>(tensors.outputs.size());
}

}  // namespace opbench::harness

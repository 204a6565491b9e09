#include "harness/subjects/library/operands/changed_inputs.h"

#include <cstring>

#include "harness/subjects/library/operands/inputs.h"

namespace opbench::harness {

ChangedInputs::ChangedInputs(const Operands& operands) {
  constexpr std::int64_t kChanged = 64;
  const std::vector<Operand>& inputs = operands.tensors().layout.inputs;
  for (std::size_t k = 0; k < inputs.size(); ++k) {
    if (inputs[k].is_constant) continue;
    const Operand values = inputs[k].values();
    const std::int64_t size = size_of(values.dtype);
    std::vector<std::int64_t> others(kChanged);
    fill_input(others.data(), {values.dtype, {kChanged}, values.range}, "uniform", ~k);
    const auto* other = reinterpret_cast<const char*>(others.data());
    for (const std::int64_t index : scattered_indices(values.shape.elements(), kChanged)) {
      char* element = static_cast<char*>(operands.source_of(k)) + index * size;
      old_values_.emplace_back(element, std::string(element, static_cast<std::size_t>(size)));
      std::memcpy(element, other, static_cast<std::size_t>(size));
      other += size;
    }
  }
}

// An element may have changed twice.
ChangedInputs::~ChangedInputs() {
  for (; !old_values_.empty(); old_values_.pop_back()) {
    const auto& [element, bytes] = old_values_.back();
    bytes.copy(element, bytes.size());
  }
}

}  // namespace opbench::harness

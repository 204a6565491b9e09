#include "harness/subjects/library/catalog/matching.h"

#include <algorithm>

#include "harness/subjects/library/catalog/dimensions.h"

namespace opbench::harness {

bool is_glob(const std::string& pattern) {
  return pattern.find_first_of("*?[") != std::string::npos;
}

std::vector<const OperatorInfo*> operators_named(const Description& library,
                                                 const std::string& pattern) {
  std::vector<const OperatorInfo*> found;
  const auto is_named = [&](const std::string& name) { return matches(pattern, name); };
  for (const OperatorInfo& op : library.operators) {
    if (op.name == pattern) return {&op};
    if (is_named(op.name) || (!is_glob(pattern) && std::ranges::any_of(op.aliases, is_named)))
      found.push_back(&op);
  }
  return found;
}

const Attribute* find_attribute(const OperatorInfo& op, const std::string& name) {
  const Attribute* found = nullptr;
  for (const Attribute& attribute : op.attributes) {
    if (attribute.name == name) return &attribute;
    if (lower(attribute.name) == lower(name)) found = &attribute;
  }
  return found;
}

std::map<std::string, Values> settings_for(const Selection& selection, const OperatorInfo& op) {
  std::map<std::string, Values> settings;
  for (const auto& [name, values] : selection.attributes()) {
    if (const Attribute* attribute = find_attribute(op, name))
      std::ranges::copy(values, std::back_inserter(settings[attribute->name]));
  }
  return settings;
}

bool takes(const OperatorInfo& op, const std::string& name) {
  return find_attribute(op, name) != nullptr || find_dimension(op, name) != nullptr;
}

bool takes_attributes(const Selection& selection, const OperatorInfo& op) {
  return std::ranges::all_of(selection.attributes(),
                             [&](const auto& entry) { return takes(op, entry.first); });
}

Values values_for(const Selection& selection, const OperatorInfo& op, const std::string& axis) {
  const bool needs_gpu = axis == "device" && !selection.has(axis) && op.devices == Values{"cuda"};
  return needs_gpu ? op.devices : selection.values(axis);
}

bool applies(const std::string& axis, const OperatorInfo& op, const Parameters& params) {
  if (axis == "density") return !params.is_default("storage");
  if (axis == "mode") return op.parallel && !is_on_gpu(params);
  return axis != "policy" || op.parallel;
}

bool has_kernel(const OperatorInfo& op, const Parameters& params) {
  return contains(params["pass"] == "forward" ? op.forward_dtypes : op.backward_dtypes,
                  params["dtype"]) &&
         contains(op.requests, params["request"]);
}

}  // namespace opbench::harness

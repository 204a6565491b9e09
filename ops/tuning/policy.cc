#include "opbench/ops/tuning/policy.h"

#include "opbench/ops/error.h"
#include "opbench/ops/text.h"

namespace opbench::ops {

Policy parse_policy(std::string_view text) {
  const std::vector<std::string> parts = split(lower(text), ":");
  if (parts.size() == 1 && parts[0] == "ours") return {};
  if (parts.size() == 1 && parts[0] == "linear") return {Policy::Rule::kLinear};
  if (parts.size() <= 2 && parts[0] == "grain") {
    const auto grain =
        parts.size() == 1 ? Policy().grain : parse_number<std::int64_t>(parts[1]).value_or(0);
    if (grain > 0) return {Policy::Rule::kByGrain, grain};
  }
  throw Error("\"" + std::string(text) +
              "\" is not a policy; use ours, linear, or grain:N with N from 1 up");
}

std::string to_string(const Policy& policy) {
  if (policy.rule == Policy::Rule::kByGrain) return "grain:" + std::to_string(policy.grain);
  return policy.rule == Policy::Rule::kLinear ? "linear" : "ours";
}

}  // namespace opbench::ops

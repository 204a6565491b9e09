#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace opbench::ops {

// A policy is the rule by which auto decides.
struct Policy {
  enum class Rule {
    kOurs,     // We weigh the real vector loop's cost, the bytes moved and the caches.
    kLinear,   // MXNet times 2,048 scalar calls once, and then takes one thread or all.
    kByGrain,  // PyTorch takes a thread for each `grain` elements, whatever they cost.
  };

  Rule rule = Rule::kOurs;
  std::int64_t grain = 32768;
};

// Parses "ours", "linear", "grain" or "grain:N". Throws Error for anything else.
Policy parse_policy(std::string_view text);

std::string to_string(const Policy& policy);

}  // namespace opbench::ops

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace opbench::ops {

// The rule by which auto decides.
struct Policy {
  enum class Rule {
    kOurs,     // The real vector loop's cost, the bytes moved and the caches.
    kLinear,   // MXNet's: one timing of 2,048 scalar calls, then one thread or all.
    kByGrain,  // PyTorch's: a thread for each `grain` elements, whatever they cost.
  };

  Rule rule = Rule::kOurs;
  std::int64_t grain = 32768;
};

// "ours", "linear", "grain" or "grain:N". Throws Error.
Policy parse_policy(std::string_view text);

std::string to_string(const Policy& policy);

}  // namespace opbench::ops

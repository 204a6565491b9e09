#pragma once

#include "harness/names.h"

namespace opbench::harness {

// The cases of a group differ only in their mode. They are timed together, on the same buffers.
using Group = std::vector<Case>;

// Groups the cases and drops duplicates. The groups are in the order of their first cases.
std::vector<Group> groups_of(std::vector<Case> cases);
std::vector<Case> cases_of(const std::vector<Group>& groups);

inline bool has_gpu_cases(const std::vector<Group>& groups) {
  return std::ranges::any_of(groups, [](const Group& group) { return is_on_gpu(group[0].params); });
}

}  // namespace opbench::harness

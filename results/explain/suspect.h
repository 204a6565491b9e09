#pragma once

#include "results/explain/machine_code.h"

namespace opbench::results {

// A suspect is the function whose own code gained the most time, with what the baseline ran in its
// place. It is no runtime's.
struct Suspect {
  std::string name;
  std::string baseline_name;
  Code loop;
  Code baseline_loop;
};

Suspect suspect_of(const Explanation& evidence);

// `score` takes a function's name and the function. An empty profile gives an empty name.
template <class Score>
std::string function_with_most(const Profile& profile, const Score& score) {
  const auto found = std::ranges::max_element(
      profile.functions, {}, [&](const auto& entry) { return score(entry.first, entry.second); });
  return found == profile.functions.end() ? "" : found->first;
}

}  // namespace opbench::results

#include "results/judge/pairing.h"

#include <fmt/ranges.h>

namespace opbench::results {

BlindSpot find_changes(const std::vector<Dependency>& then, std::int64_t run,
                       const std::vector<Dependency>& now) {
  std::vector<std::string> names;
  Gap gap = Gap::kSystem;
  for (const Dependency& old : then) {
    const auto found = std::ranges::find(now, old.name, &Dependency::name);
    if (found == now.end() || found->hash == old.hash) continue;
    names.push_back(old.name);
    if (!old.is_of_the_system()) gap = Gap::kDependency;
  }
  if (names.empty()) return {};
  return {fmt::format("{} changed since run {}", fmt::join(names, ", "), run), gap};
}

Pairing pair_builds(const Artifact& base, const Artifact& candidate) {
  const std::string& ours = candidate.build.openmp_runtime;
  const std::string& theirs = base.build.openmp_runtime;
  const bool apart = (!ours.empty() && !theirs.empty() && ours != theirs) ||
                     find_changes(base.dependencies, 0, candidate.dependencies).gap != Gap::kNone;
  return {.hash = base.build.hash,
          .file = base.file,
          .identical = base.build.hash == candidate.build.hash && !apart,
          .apart = apart};
}

}  // namespace opbench::results

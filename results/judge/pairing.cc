#include "results/judge/pairing.h"

#include <fmt/ranges.h>

#include "results/judge/compilers.h"

namespace opbench::results {

BlindSpot find_changes(const std::vector<Dependency>& then, std::int64_t run,
                       const std::vector<Dependency>& now,
                       const std::vector<Dependency>& archived) {
  std::vector<std::string> names;
  Gap gap = Gap::kSystem;
  for (const Dependency& old : then) {
    const Dependency* found = find_named(now, old.name);
    if (found == nullptr || found->hash == old.hash || find_named(archived, old.name) != nullptr)
      continue;
    names.push_back(old.name);
    if (!is_of_the_c_library(old.path)) gap = Gap::kDependency;
  }
  if (names.empty()) return {};
  return {fmt::format("{} changed since run {}", fmt::join(names, ", "), run), gap};
}

void annotate(CaseResult& result, const Pairing& pairing) {
  Values parts{pairing.former ? "it was " + pairing.former->name : "", result.note,
               result.verdict == Verdict::kSlower ? pairing.compiler_change : ""};
  std::erase(parts, "");
  result.note = fmt::to_string(fmt::join(parts, "; "));
}

Pairing pair_builds(const Artifact& base, const Artifact& candidate) {
  const std::string& ours = candidate.build.openmp_runtime;
  const std::string& theirs = base.build.openmp_runtime;
  const auto conflicts = [&](const std::vector<Dependency>& libraries) {
    return find_changes(libraries, 0, candidate.dependencies).gap != Gap::kNone;
  };
  const std::string& interpreter = base.file.interpreter;
  const bool differ = (!interpreter.empty() && interpreter != candidate.file.interpreter) ||
                      (!ours.empty() && !theirs.empty() && ours != theirs) ||
                      conflicts(base.dependencies) || conflicts(base.file.libraries);
  return {.hash = base.build.hash,
          .file = base.file,
          .identical = base.build.hash == candidate.build.hash && !differ,
          .apart = differ || candidate.runs_apart,
          .compiler_change = blame_compiler(base.build.compiler, candidate.build.compiler)};
}

}  // namespace opbench::results

#include "harness/run/contender.h"

#include <algorithm>
#include <map>
#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/run/worker_bench.h"
#include "results/store/archive.h"

namespace opbench::harness {
namespace {

using results::Dependency;

// Those that both have, with other contents.
std::vector<Dependency> differing(const std::vector<Dependency>& first,
                                  const std::vector<Dependency>& second) {
  std::vector<Dependency> found;
  for (const Dependency& ours : first) {
    const auto theirs = std::ranges::find(second, ours.name, &Dependency::name);
    if (theirs != second.end() && theirs->hash != ours.hash) found.push_back(ours);
  }
  return found;
}

}  // namespace

Contender make_contender(const std::filesystem::path& library, Description description) {
  const results::Build build{description.name, results::hash_file(library), description.compiler,
                             description.flags, description.openmp_runtime};
  LibraryFile file{std::filesystem::absolute(library), true};
  std::vector<Dependency> dependencies;
  for (const Dependency& found : description.dependencies) {
    // What a library loaded from memory, or from a file that it then deleted, cannot be followed.
    if (found.path.starts_with("/proc/") || !std::filesystem::is_regular_file(found.path)) continue;
    dependencies.push_back({found.name, found.path, results::hash_file(found.path)});
    file.needs.push_back(found.path);
  }
  return {std::move(description), build, file, dependencies};
}

Contender load_contender(const std::filesystem::path& library, const WorkerOptions& options) {
  return make_contender(library, Worker({library}, options).description());
}

BlindSpot find_changes(const std::vector<Dependency>& then, std::int64_t run,
                       const std::vector<Dependency>& now) {
  const std::vector<Dependency> changed = differing(then, now);
  if (changed.empty()) return {};
  Values names;
  for (const Dependency& dependency : changed) names.push_back(dependency.name);
  return {fmt::format("{} changed since run {}", fmt::join(names, ", "), run),
          std::ranges::all_of(changed, &Dependency::is_of_the_system) ? results::Gap::kSystem
                                                                      : results::Gap::kDependency};
}

Pairing pair_builds(const Contender& base, const Contender& candidate) {
  const std::string& ours = candidate.build.openmp_runtime;
  const std::string& theirs = base.build.openmp_runtime;
  const bool apart = (!ours.empty() && !theirs.empty() && ours != theirs) ||
                     !differing(base.dependencies, candidate.dependencies).empty();
  return {.hash = base.build.hash,
          .file = base.file,
          .identical = base.build.hash == candidate.build.hash && !apart,
          .apart = apart};
}

results::Run duel(const Contender& base, const Contender& candidate,
                  const std::vector<Group>& groups, Campaign campaign,
                  const WorkerOptions& options) {
  std::map<std::string, GroupVerdicts> latest;
  campaign.seed = std::random_device()();
  campaign.report = [&](const GroupVerdicts& verdicts) {
    latest[verdicts.cases[0].name] = verdicts;
  };
  if (!campaign.pairing_of) {
    campaign.pairing_of = [&](const Axes& /*axes*/) { return pair_builds(base, candidate); };
  }
  WorkerBench bench(candidate.file, options);
  conduct(campaign, groups, bench);
  results::Run run;
  for (auto& [name, verdicts] : latest) {
    std::ranges::move(verdicts.cases, std::back_inserter(run.cases));
    if (verdicts.decision) run.decisions.push_back(*verdicts.decision);
  }
  return run;
}

}  // namespace opbench::harness

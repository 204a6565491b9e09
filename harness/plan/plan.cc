#include "harness/plan/plan.h"

#include <fmt/format.h>

#include "harness/measure/counting.h"
#include "harness/plan/lineage.h"
#include "harness/system/git.h"
#include "harness/system/install.h"
#include "harness/system/machine.h"

namespace opbench::harness {

Workload workload_of(const Subject& subject, const Target& target, double memory_bytes) {
  std::vector<Group> whole = subject.list(target, nullptr);
  Workload workload{shard_of(whole, target.split), std::move(whole)};
  subject.check(target, workload.groups, memory_bytes);
  check_counting_tools(workload.groups);
  return workload;
}

RunInfo describe_run(const RunRequest& request, const Subject& subject,
                     const std::filesystem::path& origin, const std::vector<Group>& groups) {
  const Revision revision = revision_of(checkout_of(request, subject, origin));
  RunInfo info;
  const Suite& suite = request.target.suite;
  info.suite = suite.is_default ? subject.default_suite() : suite.name;
  info.label = request.label;
  info.git_commit = revision.commit;
  info.git_dirty = revision.dirty;
  info.machine = this_machine();
  if (request.require_gpu || has_gpu_cases(groups)) {
    const GpuReport gpu = subject.find_gpu(groups);
    // The system lists no GPU in some containers, and its first need not be the visible one.
    if (!gpu.name.empty()) info.machine.gpu = gpu.name;
    if (request.require_gpu) info.gpu_problem = gpu.problem;
  }
  info.build = subject.artifact.build;
  if (origin != builtin_library()) info.library_path = origin;
  info.subject = subject.stated_options;
  info.isa = subject.artifact.isa;
  info.openmp_settings =
      trim(fmt::format("max_threads={} {}", subject.artifact.max_threads, openmp_environment()));
  info.limits = request.schedule.limits;
  info.planned_cases = std::ssize(cases_of(groups));
  info.account = this_account();
  info.version = OPBENCH_VERSION;
  info.dependencies = subject.artifact.dependencies;
  return info;
}

RunInfo describe_absent(RunInfo sibling, const std::string& library) {
  sibling.build = {library, ""};
  sibling.subject = {.name = library, .is_of_project = true};
  sibling.library_path.clear();
  sibling.dependencies.clear();
  sibling.planned_cases = 0;
  sibling.shard = {};
  return sibling;
}

// Selectors may leave a pattern without cases. With no selectors, such a pattern is misspelt.
void check_thresholds(const RunRequest& request, const std::vector<Group>& groups) {
  const Suite& suite = request.target.suite;
  for (const auto& entry : suite.thresholds) {
    const auto is_matched = [&](const Case& c) { return matches(entry.first, c.name); };
    if (!request.target.selectors.empty() || std::ranges::any_of(cases_of(groups), is_matched))
      continue;
    request.say(fmt::format(
        "warning: {}: the threshold for \"{}\" matches no case; a pattern is a whole name or a "
        "glob, like \"relu/*\"",
        suite.name, entry.first));
  }
}

}  // namespace opbench::harness

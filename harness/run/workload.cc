#include "harness/run/workload.h"

#include <algorithm>

#include <fmt/format.h>

#include "harness/cases/membership.h"
#include "harness/cases/words.h"
#include "results/report/units.h"

namespace opbench::harness {

void check_needs(Worker& worker, const Target& target, const std::vector<Group>& groups,
                 double memory_bytes) {
  std::vector<Axes> cases;
  for (const Group& group : groups) cases.push_back(group.axes);
  const std::vector<Need> needs = worker.survey(cases);
  const bool nothing_fits = target.split.shard.count == 0 &&
                            std::ranges::none_of(needs, &std::string::empty, &Need::objection);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Axes& axes = cases[i];
    if (!needs[i].objection.empty() && (nothing_fits || is_asked_for(target.suite, target.selectors,
                                                                     axes, worker.description()))) {
      throw InputError(fmt::format("{} on shape {}: {}", axes.op, axes.shape, needs[i].objection));
    }
    if (needs[i].bytes > memory_bytes) {
      throw InputError(
          fmt::format("shape {} is too large: {} on {} needs {} of memory, and {} is available",
                      axes.shape, axes.op, axes.dtype, results::format_bytes(needs[i].bytes),
                      results::format_bytes(memory_bytes)));
    }
  }
}

bool has_gpu_cases(const std::vector<Group>& groups) {
  return std::ranges::any_of(groups, results::is_on_gpu, &Group::axes);
}

GpuReport find_gpu(const LibraryFile& library, const std::vector<Group>& groups,
                   const WorkerOptions& options) {
  Worker worker(library, options);
  GpuReport report = worker.find_gpu();
  const Description& offer = worker.description();
  const auto runs_on_gpu = [](const OperatorInfo& op) { return contains(op.devices, "cuda"); };
  if (report.problem.empty() && has_gpu_cases(groups) &&
      std::ranges::none_of(offer.operators, runs_on_gpu))
    report.problem = fmt::format("library {} was built without GPU kernels", offer.name);
  return report;
}

Workload plan_workload(const Target& target, const WorkerOptions& options, double memory_bytes) {
  Worker worker({target.library}, options);
  const std::vector<Group> whole = expand(target.suite, target.selectors, worker.description());
  Workload workload{worker.description(), shard_of(whole, target.split), whole};
  check_needs(worker, target, workload.groups, memory_bytes);
  return workload;
}

}  // namespace opbench::harness

#include "harness/measure/appraisal.h"

#include <utility>

#include "harness/measure/cores.h"
#include "harness/measure/workspace.h"

namespace opbench::harness {

Appraised appraise(const LoadedLibrary& library, int usable_cpus, const Appraisal& appraisal,
                   const std::function<void()>& step) {
  Appraised result;
  Workspace workspace;
  Cores cores(library, usable_cpus);
  int warm_team = -1;
  for (const Axes& axes : appraisal.cases) {
    step();
    if (std::exchange(warm_team, axes.threads) != axes.threads) cores.warm(axes.threads);
    try {
      if (is_on_gpu(axes)) throw Refusal(OPBENCH_SKIPPED, "a GPU case has no tuner");
      const Operands operands = workspace.bind(library.layout(axes), axes.alignment);
      const opbench_estimate estimate = library.prepare(axes, operands.tensors()).estimate();
      result.beliefs.push_back(
          {"", estimate.serial_ns, estimate.overhead_ns, estimate.crossover_ns});
    } catch (const Refusal& refusal) {
      result.beliefs.push_back({refusal.what()});
    }
  }
  result.profile = library.profile();
  return result;
}

}  // namespace opbench::harness

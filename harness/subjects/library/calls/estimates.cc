#include "harness/subjects/library/calls/estimates.h"

#include <utility>

#include "harness/subjects/library/calls/cores.h"
#include "harness/subjects/library/operands/workspace.h"

namespace opbench::harness {

Estimates estimate_costs(const LoadedLibrary& library, int usable_cpus, const EstimateQuery& query,
                         const std::function<void()>& step) {
  Estimates result;
  Workspace workspace;
  Cores cores(library, usable_cpus);
  int warm_team = -1;
  for (const Parameters& params : query.cases) {
    step();
    const int team = std::stoi(params["threads"]);
    if (std::exchange(warm_team, team) != team) cores.warm(team);
    try {
      if (is_on_gpu(params)) throw Refusal(OPBENCH_SKIPPED, "a GPU case has no tuner");
      const Operands operands =
          workspace.bind(library.layout(params), params["alignment"], params["data"]);
      const opbench_estimate estimate = library.prepare(params, operands.tensors()).estimate();
      result.estimates.push_back(
          {"", estimate.serial_ns, estimate.overhead_ns, estimate.crossover_ns});
    } catch (const Refusal& refusal) {
      result.estimates.push_back({refusal.what()});
    }
  }
  result.profile = library.profile();
  return result;
}

}  // namespace opbench::harness

#include "opbench/ops/tuner.h"

#include "opbench/ops/cpu/parallel.h"

namespace opbench::ops {

int Tuner::choose(const Workload& workload, int team) {
  // Threads take whole grains, so a second one would have nothing to do.
  if (team <= 1 || workload.elements <= kGrain) return 1;
  const auto [serial_ns, overhead_ns] = estimate(workload, team);
  return overhead_ns + serial_ns / team < serial_ns ? team : 1;
}

Tuner::Estimate Tuner::estimate(const Workload& workload, int team) {
  const Runner& runner = *workload.runner;
  const Key key{runner.loop(), runner.binding().input, runner.binding().requests};
  const std::scoped_lock lock(mutex_);
  if (!fork_join_ns_.contains(team)) fork_join_ns_.emplace(team, probes_.fork_join_ns(team));
  if (!element_ns_.contains(key)) element_ns_.emplace(key, probes_.element_ns(runner));
  return {.serial_ns = element_ns_[key] * static_cast<double>(workload.elements),
          .overhead_ns = fork_join_ns_[team]};
}

}  // namespace opbench::ops

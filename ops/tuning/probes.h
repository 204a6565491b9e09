#pragma once

#include <functional>

#include "opbench/ops/operator.h"
#include "opbench/ops/tuning/model.h"

namespace opbench::ops {

// How a tuner measures. It does without those after the first two.
struct Probes {
  std::function<double(int threads)> fork_join_ns;
  std::function<double(const Runner&)> element_ns;
  std::function<double(int threads)> idle_fork_join_ns = {};  // With work for only two of them.
  std::function<CacheCost()> caches = {};
  std::function<double(const Runner&)> scalar_element_ns = {};
  std::function<double()> now_ns = {};
};

// Probes that time this machine: a real team, and the kernel's real vector loop.
Probes machine_probes();

// On one thread.
double time_task(Task& task);

// The time on one thread of the same call on scratch tensors.
double time_twin(const Operator& op, const Call& call, Isa isa);

}  // namespace opbench::ops

#pragma once

#include <functional>

#include "opbench/ops/operator.h"
#include "opbench/ops/tuning/model.h"

namespace opbench::ops {

// A tuner measures with these functions. Only the first two are required.
struct Probes {
  std::function<double(int threads)> fork_join_ns;
  std::function<double(const Runner&)> element_ns;
  std::function<double(int threads)> idle_fork_join_ns = {};  // Only two of the threads have work.
  std::function<CacheCost()> caches = {};
  std::function<double(const Runner&)> scalar_element_ns = {};
  std::function<double()> now_ns = {};
};

// Returns probes that time this machine, with a real team and the kernel's real vector loop.
Probes machine_probes();

double now_ns();

// Wakes a team, and returns how much longer that took than the next fork.
double time_wakeup(int team);

// Times a task on one thread.
double time_task(Task& task);

// Times the same call on scratch tensors, on one thread.
double time_twin(const Operator& op, const Call& call, Isa isa);

}  // namespace opbench::ops

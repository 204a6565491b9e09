#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <tuple>

#include "opbench/ops/task.h"

namespace opbench::ops {

// How the tuner measures.
struct Probes {
  std::function<double(int threads)> fork_join_ns;
  std::function<double(const Runner&)> element_ns;
};

// Probes that time this machine: a real team, and the kernel's real vector loop.
Probes machine_probes();

// Decides between one thread and all of them. Each cost is measured when first needed, and kept.
// Safe to share between threads.
class Tuner {
 public:
  struct Estimate {
    double serial_ns = 0;
    double overhead_ns = 0;
  };

  explicit Tuner(Probes probes = machine_probes()) : probes_(std::move(probes)) {}

  // `team` if overhead + serial/team < serial, else 1.
  int choose(const Workload& workload, int team);

  Estimate estimate(const Workload& workload, int team);

 private:
  using Key = std::tuple<Loop, DType, std::array<Request, kMaxOutputs>>;

  Probes probes_;
  std::mutex mutex_;
  std::map<int, double> fork_join_ns_;
  std::map<Key, double> element_ns_;
};

}  // namespace opbench::ops

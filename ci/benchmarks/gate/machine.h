#pragma once

#include <sched.h>

#include "harness/system/subprocess.h"

namespace opbench::gate {

// This makes the machine busy, or confines the process to one CPU, for as long as it lives.
class Machine {
 public:
  explicit Machine(const std::string& name) {
    sched_getaffinity(0, sizeof cpus_, &cpus_);
    if (name == "busy")
      neighbour_.emplace(std::vector<std::string>{"sh", "-c", "while :; do :; done"},
                         harness::Subprocess::Options{});
    if (name != "one CPU") return;
    cpu_set_t one{};
    CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
    sched_setaffinity(0, sizeof one, &one);
  }
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine() { sched_setaffinity(0, sizeof cpus_, &cpus_); }

 private:
  cpu_set_t cpus_{};
  std::optional<harness::Subprocess> neighbour_;
};

}  // namespace opbench::gate

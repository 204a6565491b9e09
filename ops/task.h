#pragma once

#include <cstdint>

#include "opbench/ops/cpu/runner.h"

namespace opbench::ops {

// What a task costs on one thread: about as much as `runner` over so many elements.
struct Workload {
  const Runner* runner = nullptr;
  std::int64_t elements = 0;
};

// An operator bound to operands that have been checked.
class Task {
 public:
  Task() = default;
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  virtual ~Task() = default;

  // The results do not depend on `threads`.
  virtual void run(int threads) = 0;
  virtual Workload workload() const = 0;
};

}  // namespace opbench::ops

#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>

#include "opbench/ops/cpu/runner.h"

namespace opbench::ops {

// On one thread, a task costs about `weight` times as much as `runner` does over `elements`.
struct Workload {
  const Runner* runner = nullptr;
  std::int64_t elements = 0;
  double weight = 1;
  // The form is not 0 if the task has a weight or pieces, or otherwise does more than run its
  // runner. Calls of one form and a similar size cost the same for each element.
  std::uint32_t form = 0;
  std::int64_t pieces = 0;  // Threads can share this many pieces. 0 means one for each grain.
  // It runs on one thread or on the whole team, since OpenMP rebuilds a team that changes size.
  bool takes_whole_team = false;
  // These identify the operator. Engine::plan() fills them in.
  std::string_view name = {};
  Pass pass = Pass::kForward;
};

// Returns a part of a form, from 1 to 191. Each short length has its own, as their costs differ.
constexpr std::uint32_t length_class(std::int64_t length) {
  const auto size = static_cast<std::uint64_t>(std::max<std::int64_t>(length, 1));
  return static_cast<std::uint32_t>(size <= 128 ? size : 128 + std::bit_width(size));
}

// This is a loop with its arguments.
struct LoopCall {
  Loop loop = nullptr;
  const void* state = nullptr;
  Pointers pointers;
  std::int64_t count = 0;
};

// A task is an operator bound to operands that have been checked.
class Task {
 public:
  Task() = default;
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  virtual ~Task() = default;

  // The results do not depend on `threads`.
  virtual void run(int threads) = 0;
  virtual Workload workload() const = 0;
  // Returns what run(1) does, if that is one call of a loop. The shortest calls would notice a
  // second indirect jump.
  virtual LoopCall as_one_call() const { return {}; }

  // Returns the size of the team that run() takes its threads from.
  int team() const { return team_; }
  void set_team(int team) { team_ = team; }

 private:
  int team_ = 0;
};

}  // namespace opbench::ops

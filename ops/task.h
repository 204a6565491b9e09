#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string_view>

#include "opbench/ops/cpu/runner.h"

namespace opbench::ops {

// What a task costs on one thread: about `weight` times as much as `runner` over so many elements.
struct Workload {
  const Runner* runner = nullptr;
  std::int64_t elements = 0;
  double weight = 1;
  // Not 0 if the task has a weight or pieces, or otherwise does more than run its runner. Calls of
  // one form and a like size cost the same for each element.
  std::uint32_t form = 0;
  std::int64_t pieces = 0;  // That threads can take. 0 means one for each grain.
  // Which operator it is. Engine::plan() fills these in.
  std::string_view name = {};
  Pass pass = Pass::kForward;
};

// Part of a form, from 1 to 191: short runs of elements differ in cost with every element.
constexpr std::uint32_t length_class(std::int64_t length) {
  const auto size = static_cast<std::uint64_t>(std::max<std::int64_t>(length, 1));
  return static_cast<std::uint32_t>(size <= 128 ? size : 128 + std::bit_width(size));
}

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

  // The size of the team that `threads` are a part of.
  int team() const { return team_; }
  void set_team(int team) { team_ = team; }

 private:
  int team_ = 0;
};

}  // namespace opbench::ops

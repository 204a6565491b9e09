#pragma once

#include <memory>

#include "opbench/ops/operator.h"

// These operators move their operands through the kernels of elementwise ones, or are weighed
// against them by the tuner.
namespace opbench::ops {

// This is the state of a loop that reads no scalars.
inline constexpr std::array<double, kMaxScalars> kNoScalars{};

std::unique_ptr<Task> bind_arange(const Operator& op, const Call& call, Isa isa);
std::unique_ptr<Task> bind_add_n(const Operator& op, const Call& call, Isa isa);
std::unique_ptr<Task> bind_broadcast(const Operator& op, const Call& call, Isa isa);
std::unique_ptr<Task> bind_broadcast_backward(const Operator& op, const Call& call, Isa isa);
std::unique_ptr<Task> bind_split(const Operator& op, const Call& call, Isa isa);
std::unique_ptr<Task> bind_lines(const Operator& op, const Call& call, Isa isa);
std::unique_ptr<Task> bind_transpose(const Operator& op, const Call& call, Isa isa);
std::unique_ptr<Task> bind_matmul(const Operator& op, const Call& call, Isa isa);

}  // namespace opbench::ops

#pragma once

#include <array>
#include <memory>

#include "opbench/ops/call.h"
#include "opbench/ops/cpu/kernel.h"
#include "opbench/ops/functors/info.h"
#include "opbench/ops/task.h"

namespace opbench::ops {

// Operators of one family have their operands in the same relation.
enum class Family { kElementwise, kArange, kAddN, kBroadcast, kSplit, kLines, kTranspose, kMatmul };

inline constexpr Kernel kNoKernel{};

// An Operator is one entry of the catalog.
struct Operator {
  Info info;
  Family family = Family::kElementwise;
  // These are indexed by pass and dtype. The operator runs wherever it has a kernel. Outside the
  // elementwise family, these are the kernels that it is built from or weighed against.
  std::array<KernelTable, 2> kernels{};
  // Checks what is particular to the operator's family, and throws Error if the call breaks it.
  std::unique_ptr<Task> (*bind)(const Operator&, const Call&, Isa) = nullptr;
  bool gives_positions = false;  // Its result is an int64, whatever its input is.

  constexpr const Kernel& kernel(Pass pass, DType dtype) const {
    const KernelTable& table = kernels[static_cast<std::size_t>(pass)];
    if (dtype != DType::kBool) return table[index_of(dtype)];
    const bool takes_bool = pass == Pass::kForward && info.promotes();
    return takes_bool ? table[index_of(DType::kInt64)] : kNoKernel;
  }
};

}  // namespace opbench::ops

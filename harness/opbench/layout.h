#pragma once

#include <cstdint>
#include <vector>

#include "opbench/abi.h"
#include "opbench/ops/call.h"
#include "opbench/ops/functors/info.h"
#include "opbench/ops/sparse/pattern.h"

namespace opbench {

using ops::Domain;
using ops::DType;
using ops::Pass;
using ops::Request;
using ops::Shape;
using ops::Storage;

enum class Device { kCpu, kCuda };

// One tensor that a case needs.
struct Operand {
  DType dtype = DType::kFloat32;
  Shape shape;
  Domain range = {};                  // An input's values are drawn from here.
  Request request = Request::kWrite;  // Of an output.
  int input = 0;                      // Under Request::kInplace: the input that this output is.

  Storage storage = Storage::kDense;
  // If sparse, set by the harness: the entries that an input has, or an output has room for.
  std::int64_t entries = 0;

  bool is_sparse() const { return storage != Storage::kDense; }

  // The stored values alone, as a dense operand.
  Operand values() const {
    return {dtype, is_sparse() ? Shape{entries * entry_width(storage, shape)} : shape, range};
  }

  std::int64_t bytes() const { return values().shape.elements() * ops::size_of(dtype); }
};

struct Layout {
  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
  std::int64_t bytes_moved = 0;  // By one call. 0 means each operand once.
};

opbench_operand to_abi(const Operand& operand);
Operand from_abi(const opbench_operand& operand);

// Throws if the rank or an extent is out of range.
Shape shape_from_abi(const std::int64_t* extents, std::int32_t rank);

}  // namespace opbench

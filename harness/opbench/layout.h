#pragma once

#include <cstdint>
#include <vector>

#include "opbench/abi.h"
#include "opbench/ops/call.h"
#include "opbench/ops/functors/info.h"

namespace opbench {

using ops::Domain;
using ops::DType;
using ops::Pass;
using ops::Request;
using ops::Shape;

enum class Device { kCpu, kCuda };

// One tensor that a case needs.
struct Operand {
  DType dtype = DType::kFloat32;
  Shape shape;
  Domain range = {};                  // An input's values are drawn from here.
  Request request = Request::kWrite;  // Of an output.
  int input = 0;                      // Under Request::kInplace: the input that this output is.

  std::int64_t bytes() const { return shape.elements() * ops::size_of(dtype); }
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

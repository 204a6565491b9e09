#pragma once

#include <cstdint>
#include <string>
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
using ops::Strides;

enum class Device { kCpu, kCuda };

// An operand describes one tensor that a case needs.
struct Operand {
  DType dtype = DType::kFloat32;
  Shape shape;
  Domain range = {};                  // An input's values are drawn from here.
  Request request = Request::kWrite;  // Only an output has a request.
  int input = 0;  // Under Request::kInplace, the output is the input with this index.

  Storage storage = Storage::kDense;
  // If it is sparse, the harness sets how many entries an input has, or an output has room for.
  std::int64_t entries = 0;
  Strides strides = {};  // The harness sets them for an input that is not row-major.

  bool is_constant = false;  // The set-up may read this input, so it never changes afterwards.
  // Without a reference, an output may be this share of its size off the baseline's. 0 leaves that
  // to its dtype.
  double tolerance = 0;

  bool is_sparse() const { return storage != Storage::kDense; }
  bool is_strided() const { return strides != Strides{}; }

  // Returns what its memory holds, as a dense operand: the stored values of a sparse one, and the
  // gaps too of a strided one.
  Operand values() const;

  std::int64_t bytes() const { return values().shape.elements() * ops::size_of(dtype); }
};

struct Layout {
  std::vector<Operand> inputs;
  std::vector<Operand> outputs;
  std::int64_t bytes_moved = 0;  // It counts one call. 0 counts each operand once.
  double flops = 0;  // One call makes this many arithmetic operations, if that is known.
};

// A dimension is a size that an operator's shapes follow from.
struct Dimension {
  std::string name;
  std::vector<std::int64_t> extents;  // These are run unless the user gives others.
};

opbench_operand to_abi(const Operand& operand);
Operand from_abi(const opbench_operand& operand);

// Throws if the rank or an extent is out of range.
Shape shape_from_abi(const std::int64_t* extents, std::int32_t rank);

}  // namespace opbench

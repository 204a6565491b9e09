#pragma once

#include <array>
#include <cstdint>

#include "opbench/ops/call.h"
#include "opbench/ops/cuda/stream.h"
#include "opbench/ops/functors/body.h"

// Kernels are launched with these arguments. Requests, offsets and shapes are all run-time values,
// because template parameters would multiply the code that a GPU must hold.
namespace opbench::ops::cuda {

inline constexpr int kVectorBytes = 16;
inline constexpr int kLineBytes = 128;
inline constexpr int kWarpThreads = 32;
inline constexpr int kBlockThreads = 256;

// Queues a kernel for `items` items, which are vectors unless its arguments say otherwise.
template <class Arguments>
using Launch = void (*)(const Arguments& arguments, std::int64_t items, Stream stream);

struct Source {
  const void* data = nullptr;
  std::int64_t size = 0;  // It counts elements.
};

struct Sink {
  void* data = nullptr;
  Request request = Request::kNull;
};

// Returns the element, 0 or less, at which the first thread's vector starts. The output's first
// cache line starts there, so warps write whole lines however the output is aligned.
OPBENCH_INLINE std::int64_t origin_of(const void* output, std::int64_t element_bytes) {
  return -static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(output) % kLineBytes) /
         element_bytes;
}

// A target is outputs of `count` elements each. The first that is written sets the origin.
struct Target {
  std::array<Sink, kMaxOutputs> sinks{};
  std::int64_t count = 0;
  std::int64_t origin = 0;
};

// This holds the bits of each scalar, in the type that the kernel computes in.
using ScalarBits = std::array<std::uint64_t, kMaxScalars>;

struct MapArguments {
  Target target = {};
  std::array<const void*, kMaxInputs> inputs{};
  ScalarBits scalars{};
};

// An item is an element.
struct PromotedArguments {
  MapArguments map = {};
  DType input = DType::kInt64;
  DType output = DType::kInt64;
};

// pow_mul_scalar takes these. The exponent is a float64 if the power is, and the multiplier is a
// float64 if the output is. Otherwise they are int64.
struct ChainedArguments {
  PromotedArguments promoted = {};
  DType power = DType::kInt64;
};

// A walk steps through some axes of a broadcast result, the fastest first. It gives an offset in
// each input, and then the offsets kOutput and kColumn.
struct Walk {
  static constexpr std::size_t kOutput = kMaxInputs;
  static constexpr std::size_t kColumn = kMaxInputs + 1;  // This is the offset within the row.
  using Offsets = std::array<std::int64_t, kMaxInputs + 2>;

  struct Axis {
    std::int64_t extent = 1;
    Offsets strides{};
  };

  std::array<Axis, Shape::kMaxRank> axes{};
  std::size_t rank = 0;
  std::int64_t steps = 1;  // This is the product of the extents.
};

// These are a broadcast's inputs. A row is the last axes along which no input's stretching changes.
struct Stretched {
  std::array<Source, kMaxInputs> sources{};
  std::array<bool, kMaxInputs> repeats_in_row{};
  std::int64_t row = 1;
};

struct BroadcastArguments {
  Target target = {};
  Stretched inputs = {};
  Walk walk = {};
};

// A reduction sums one gradient of a broadcast into `segments` partial tensors of `elements` each.
// The walks step along a row by vectors. An item is one step of `kept` in one segment.
struct ReduceArguments {
  Stretched inputs = {};
  Walk kept = {};
  Walk summed = {};
  bool row_is_summed = false;
  bool is_second = false;  // It selects the second operand's gradient.
  void* partials = nullptr;
  std::int64_t segments = 0;
  std::int64_t elements = 0;
};

// A fold sums the segments into the first `groups` of them, or into the sink if there is one group.
// An item is an element of a group.
struct FoldArguments {
  void* partials = nullptr;
  std::int64_t segments = 0;
  std::int64_t elements = 0;
  std::int64_t groups = 1;
  Sink sink = {};
};

// These arguments list any number of inputs, in device memory.
struct ListArguments {
  Target target = {};
  const void* const* inputs = nullptr;
  std::int64_t input_count = 0;
  std::int64_t run = 0;  // In a concatenation, each input gives this many elements in its turn.
};

// The outputs are listed in device memory, and a grid's blocks take them in turn. Output k takes
// runs of the source that start at k * sink_stride and lie `run_stride` apart.
struct DealArguments {
  Source source = {};
  const Sink* sinks = nullptr;
  std::int64_t sink_count = 0;
  std::int64_t count = 0;  // Each output has this many elements.
  std::int64_t run = 0;
  std::int64_t run_stride = 0;
  std::int64_t sink_stride = 0;
};

}  // namespace opbench::ops::cuda

#pragma once

#include <array>
#include <cstdint>

#include "opbench/ops/call.h"
#include "opbench/ops/cuda/stream.h"
#include "opbench/ops/functors/body.h"

// What kernels are launched with. Requests, offsets and shapes are all values here: as template
// parameters they would multiply the code that a GPU must hold.
namespace opbench::ops::cuda {

inline constexpr int kVectorBytes = 16;
inline constexpr int kLineBytes = 128;
inline constexpr int kWarpThreads = 32;
inline constexpr int kBlockThreads = 256;

// Queues a kernel for so many items: vectors, unless its arguments say otherwise.
template <class Arguments>
using Launch = void (*)(const Arguments& arguments, std::int64_t items, Stream stream);

struct Source {
  const void* data = nullptr;
  std::int64_t size = 0;  // In elements.
};

struct Sink {
  void* data = nullptr;
  Request request = Request::kNull;
};

// The element, 0 or less, at which the first thread's vector starts. That is where the output's
// first cache line does, so that warps write whole lines however the output lies.
OPBENCH_INLINE std::int64_t origin_of(const void* output, std::int64_t element_bytes) {
  return -static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(output) % kLineBytes) /
         element_bytes;
}

// Outputs of `count` elements each. The first that is written sets the origin.
struct Target {
  std::array<Sink, kMaxOutputs> sinks{};
  std::int64_t count = 0;
  std::int64_t origin = 0;
};

// The bits of each scalar, in the type that the kernel computes in.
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

// For pow_mul_scalar. The exponent is a float64 if the power is one, and the multiplier if the
// output is; otherwise they are int64.
struct ChainedArguments {
  PromotedArguments promoted = {};
  DType power = DType::kInt64;
};

// A walk through some axes of a broadcast result, the fastest first. It gives an offset in each
// input, then these two.
struct Walk {
  static constexpr std::size_t kOutput = kMaxInputs;
  static constexpr std::size_t kColumn = kMaxInputs + 1;  // How far into its row an element is.
  using Offsets = std::array<std::int64_t, kMaxInputs + 2>;

  struct Axis {
    std::int64_t extent = 1;
    Offsets strides{};
  };

  std::array<Axis, Shape::kMaxRank> axes{};
  std::size_t rank = 0;
  std::int64_t steps = 1;  // The product of the extents.
};

// The inputs of a broadcast. A row is the run of last axes along which none changes its ways.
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

// Partial sums of one gradient of a broadcast: `segments` tensors of `elements` each. The walks
// step along a row by vectors. An item is one step of `kept` in one segment.
struct ReduceArguments {
  Stretched inputs = {};
  Walk kept = {};
  Walk summed = {};
  bool row_is_summed = false;
  bool is_second = false;  // Which gradient.
  void* partials = nullptr;
  std::int64_t segments = 0;
  std::int64_t elements = 0;
};

// Sums the segments into the first `groups` of them; or, with one group, into the sink. An item is
// an element of a group.
struct FoldArguments {
  void* partials = nullptr;
  std::int64_t segments = 0;
  std::int64_t elements = 0;
  std::int64_t groups = 1;
  Sink sink = {};
};

// Any number of inputs, listed in device memory.
struct ListArguments {
  Target target = {};
  const void* const* inputs = nullptr;
  std::int64_t input_count = 0;
  std::int64_t run = 0;  // Of a concatenation: the elements that each input gives in its turn.
};

// Any number of outputs, listed in device memory. Output k takes runs of the source, the first from
// k * sink_stride on, and `run_stride` apart. The blocks of a grid take the outputs in turn.
struct DealArguments {
  Source source = {};
  const Sink* sinks = nullptr;
  std::int64_t sink_count = 0;
  std::int64_t count = 0;  // Of each output's elements.
  std::int64_t run = 0;
  std::int64_t run_stride = 0;
  std::int64_t sink_stride = 0;
};

}  // namespace opbench::ops::cuda

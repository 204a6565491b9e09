#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "opbench/ops/functors/layer_norm.h"
#include "opbench/ops/operator.h"

// A call of an operator over lines is cut into stages and tiles. The cuts follow from the shape
// alone, which is why no result depends on the number of threads.
namespace opbench::ops::lines {

using Functors = List<Sum, Mean, Max, Argmax, Softmax, LogSoftmax, LayerNorm>;

// An operator with an input that all lines share works on rows only.
template <class F>
inline constexpr bool kTakesColumns = F::kSignatures[0].inputs[1] != Role::kPosition;

// A tile has at most this many columns.
inline constexpr std::int64_t kMostColumns = 256;

// A running sum starts afresh after this many steps, before it grows enough to swallow its terms.
inline constexpr std::int64_t kMostSteps = 256;

// A tile is either whole slabs, or some positions and columns of one slab.
struct Tile {
  std::int64_t slab = 0;
  std::int64_t slabs = 1;
  std::int64_t segment = 0;
  std::int64_t position = 0;
  std::int64_t length = 0;
  std::int64_t column = 0;
  std::int64_t width = 1;
};

// A tensor counts as `slabs` matrices of `length` by `width`, whose columns are the lines. With a
// width of 1 they lie in memory as rows.
struct Cut {
  std::int64_t slabs = 1;
  std::int64_t length = 0;
  std::int64_t width = 1;
  // These are the extents of a full tile.
  std::int64_t tile_slabs = 1;
  std::int64_t tile_length = 1;
  std::int64_t tile_width = 1;
  // A slab has this many tiles along its length, and along its width.
  std::int64_t segments = 1;
  std::int64_t bands = 1;
  std::int64_t tiles = 0;

  OPBENCH_INLINE Tile tile(std::int64_t index) const {
    const std::int64_t slab = index / (segments * bands) * tile_slabs;
    const std::int64_t segment = index / bands % segments;
    const std::int64_t column = index % bands * tile_width;
    return {slab,
            std::min(tile_slabs, slabs - slab),
            segment,
            segment * tile_length,
            std::min(tile_length, length - segment * tile_length),
            column,
            std::min(tile_width, width - column)};
  }
};

// An operand of a stage is absent if it has the null request and is an output.
struct Array {
  void* data = nullptr;
  DType dtype = DType::kFloat32;
  Request request = Request::kNull;
};

// A stage runs one pass over every tile. An output for lines has an element for each segment, and
// an output for positions has a row for each tile.
struct Stage {
  std::size_t functor = 0;  // This is an index into Functors.
  Pass pass = Pass::kForward;
  DType compute = DType::kFloat32;
  Cut cut = {};
  std::array<Array, kMostOperands> inputs{};
  std::array<Array, kMostOperands> outputs{};
  Array positions = {};  // put_first() writes here.
  // If the elements are the results of segments, these are the positions that they stand for.
  const std::int64_t* earlier_positions = nullptr;
  double count = 1;  // A mean is over this many elements.
  double scalar = 0;
};

std::size_t functor_named(std::string_view name);
const Signature& signature_of(const Stage& stage);

// Checks a call, and returns its stages. The first has nearly all the work, and any others combine
// its partial results, which lie in memory from `allocate`. `workers` is a constant for each kind
// of device, and bounds the partial sums of an output for positions. Throws Error.
std::vector<Stage> stages_of(const Operator& op, const Call& call, std::int64_t workers,
                             const std::function<void*(std::size_t bytes)>& allocate);

// Takes a stage that gives the same value all along a line, and makes it give each value once.
Stage once_per_line(Stage stage, void* values);

// These give the operands of a pass whose forward input has the shape `whole`.
struct Shapes {
  std::vector<Shape> inputs;
  std::vector<Shape> outputs;
};

Shapes shapes_of(const Operator& op, Pass pass, const Shape& whole,
                 std::span<const Scalar> scalars);

// Returns a table by functor, pass and compute dtype, of `make.operator()<F, Pass, Compute>()`.
template <class Entry, class... F>
constexpr auto tabulate(List<F...> /*functors*/, const auto& make) {
  const auto by_dtype = [&]<class Functor, Pass Way>() {
    std::array<Entry, kDTypes.size()> entries{};
    for (const DType dtype : kDTypes) {
      with_dtype(dtype, [&]<class T>() {
        using Compute = typename Functor::template Compute<T>;
        if constexpr (!std::is_void_v<Compute>)
          entries[index_of(dtype_of<Compute>())] =
              make.template operator()<Functor, Way, Compute>();
      });
    }
    return entries;
  };
  return std::array{std::array{by_dtype.template operator()<F, Pass::kForward>(),
                               by_dtype.template operator()<F, Pass::kBackward>()}...};
}

template <class F, Pass Way>
OPBENCH_INLINE auto start_pass(auto& line) {
  if constexpr (Way == Pass::kForward) {
    return F::forward(line);
  } else {
    return F::backward(line);
  }
}

template <class F, Pass Way, class Line>
using Unfinished = decltype(start_pass<F, Way>(std::declval<Line&>()));

}  // namespace opbench::ops::lines

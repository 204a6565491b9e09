#include "opbench/ops/cuda/catalog.h"
#include "opbench/ops/cuda/kernels/formula.h"
#include "opbench/ops/functors/binary.h"

namespace opbench::ops::cuda {
namespace {

OPBENCH_DEVICE Walk::Offsets moved(Walk::Offsets offsets, const Walk& walk, std::int64_t step) {
  OPBENCH_ROLLED
  for (std::size_t axis = 0; axis < walk.rank; ++axis) {
    const std::int64_t outer = axis + 1 < walk.rank ? step / walk.axes[axis].extent : 0;
    const std::int64_t index = step - outer * walk.axes[axis].extent;
    OPBENCH_UNROLLED
    for (std::size_t k = 0; k < offsets.size(); ++k)
      offsets[k] += index * walk.axes[axis].strides[k];
    step = outer;
  }
  return offsets;
}

// Loads the inputs along a row, so that the elements at `offsets` land in lane `lane`. Lanes
// outside the row hold arbitrary values.
template <class Body, class T>
OPBENCH_DEVICE std::array<Pack, kMaxInputs> along_row(const Stretched& inputs,
                                                      const Walk::Offsets& offsets, int lane) {
  std::array<Load<T>, kMaxInputs> loads;
  OPBENCH_UNROLLED
  for (std::size_t k = 0; k < Body::kInputs; ++k) {
    const Source& source = inputs.sources[k];
    if (inputs.repeats_in_row[k]) {
      loads[k].low = splat(read(static_cast<const T*>(source.data) + offsets[k]));
    } else {
      loads[k] = start_load<T>(source.data, source.size, offsets[k] - lane);
    }
  }
  return {loads[0].finish(), loads[1].finish(), loads[2].finish()};
}

// A thread makes one vector of the result, from a piece of each row that it crosses.
template <class Body, class T>
struct Broadcast {
  using Arguments = BroadcastArguments;
  using Math = Formula<Body, T>;

  static constexpr int kItemsPerThread = 1;

  OPBENCH_DEVICE static void run(const Arguments& arguments, std::int64_t block, int thread) {
    const Target& target = arguments.target;
    const std::int64_t first = first_of<T>(target.origin, block * kBlockThreads + thread);
    if (is_beyond<T>(target.count, first, thread)) return;
    const std::int64_t end = std::min(first + kLanes<T>, target.count);
    typename Math::Inputs inputs{};
    OPBENCH_ROLLED
    for (std::int64_t element = std::max<std::int64_t>(first, 0); element < end;) {
      const Walk::Offsets offsets = moved({}, arguments.walk, element);
      const auto lane = static_cast<int>(element - first);
      const auto piece = along_row<Body, T>(arguments.inputs, offsets, lane);
      OPBENCH_UNROLLED
      for (std::size_t k = 0; k < Body::kInputs; ++k)
        inputs[k] = splice<T>(inputs[k], piece[k], lane);
      element += arguments.inputs.row - offsets[Walk::kColumn];
    }
    Math::store(target, first, thread, Math::evaluate({}, inputs));
  }
};

// A thread sums every `segments`-th vector of terms. Its vectors start at the row's start wherever
// that lies, so the order of the sum follows from the shapes alone.
template <class Body, class T>
struct Reduce {
  using Arguments = ReduceArguments;
  using Math = Formula<Body, T>;
  using Number = typename Math::Number;

  static constexpr int kItemsPerThread = 1;

  OPBENCH_DEVICE static void run(const Arguments& arguments, std::int64_t block, int thread) {
    const std::int64_t item = block * kBlockThreads + thread;
    const std::int64_t segments = arguments.segments;
    const std::int64_t places = arguments.kept.steps;
    if (item >= places * segments) return;
    // Neighbouring threads are neighbours along the row.
    const std::int64_t segment = arguments.row_is_summed ? item % segments : item / places;
    const Walk::Offsets start =
        moved({}, arguments.kept, arguments.row_is_summed ? item / segments : item % places);

    Lanes<Number, T> sums{};
    OPBENCH_ROLLED
    for (std::int64_t step = segment; step < arguments.summed.steps; step += segments) {
      const Walk::Offsets offsets = moved(start, arguments.summed, step);
      const auto terms = Math::evaluate({}, along_row<Body, T>(arguments.inputs, offsets, 0));
      const std::size_t length = lanes_in_row(arguments, offsets);
      OPBENCH_UNROLLED
      for (std::size_t lane = 0; lane < kLanes<T>; ++lane) {
        if (lane < length)
          sums[lane] = plus(sums[lane], arguments.is_second ? terms[1][lane] : terms[0][lane]);
      }
    }

    Number* partial = static_cast<Number*>(arguments.partials) + segment * arguments.elements +
                      start[Walk::kOutput];
    if (arguments.row_is_summed) {
      OPBENCH_UNROLLED
      for (std::size_t lane = 1; lane < kLanes<T>; ++lane) sums[0] = plus(sums[0], sums[lane]);
    }
    const std::size_t length = arguments.row_is_summed ? 1 : lanes_in_row(arguments, start);
    OPBENCH_UNROLLED
    for (std::size_t lane = 0; lane < kLanes<T>; ++lane) {
      if (lane < length) write(partial + lane, sums[lane]);
    }
  }

 private:
  OPBENCH_DEVICE static std::size_t lanes_in_row(const Arguments& arguments,
                                                 const Walk::Offsets& offsets) {
    return static_cast<std::size_t>(arguments.inputs.row - offsets[Walk::kColumn]);
  }
};

template <class Number, class T>
struct Fold {
  using Arguments = FoldArguments;

  static constexpr int kItemsPerThread = 1;

  OPBENCH_DEVICE static void run(const Arguments& arguments, std::int64_t block, int thread) {
    const std::int64_t item = block * kBlockThreads + thread;
    const std::int64_t stride = arguments.groups * arguments.elements;
    if (item >= stride) return;
    auto* partials = static_cast<Number*>(arguments.partials);
    Number sum = 0;
    for (std::int64_t i = item; i < arguments.segments * arguments.elements; i += stride)
      sum = plus(sum, read(partials + i));
    if (arguments.groups == 1) {
      deliver_element<T>(arguments.sink, item, sum);
    } else {
      write(partials + item, sum);
    }
  }
};

template <class F>
BroadcastKernels kernels_of(DType dtype) {
  return with_dtype(dtype, []<class T>() {
    using Gradients = Backward<F, 2>;
    return BroadcastKernels{launch<Broadcast<Forward<F, 2>, T>>, launch<Broadcast<Gradients, T>>,
                            launch<Reduce<Gradients, T>>, launch<Fold<ComputeOf<Gradients, T>, T>>};
  });
}

}  // namespace

BroadcastKernels broadcast_kernels(std::string_view op, DType dtype) {
  if (op.ends_with(Add::info.name)) return kernels_of<Add>(dtype);
  if (op.ends_with(Sub::info.name)) return kernels_of<Sub>(dtype);
  return op.ends_with(Mul::info.name) ? kernels_of<Mul>(dtype) : kernels_of<Div>(dtype);
}

}  // namespace opbench::ops::cuda

// These kernels run the passes of functors/lines.h. A warp takes a row, and a thread takes a
// column.

#ifdef __CUDACC__
#include <cub/warp/warp_reduce.cuh>
#endif

#include "opbench/ops/cuda/kernels/access.h"
#include "opbench/ops/cuda/lines.h"

namespace opbench::ops::cuda {
namespace {

#ifdef __CUDACC__

constexpr int kRowTeam = kWarpThreads;

// Every thread of the warp must call it, and gets the result.
template <class T, class Op>
OPBENCH_DEVICE T across_row(T value, Op op) {
  using Reduce = cub::WarpReduce<T>;
  __shared__ typename Reduce::TempStorage storage[kBlockThreads / kWarpThreads];
  const T first = Reduce(storage[threadIdx.x / kWarpThreads]).Reduce(value, op);
  __syncwarp();
  return cub::ShuffleIndex<kWarpThreads>(first, 0, ~0U);
}

#else

// The emulator runs threads in turn, so one thread takes a whole row.
constexpr int kRowTeam = 1;

template <class T, class Op>
T across_row(T value, Op /*op*/) {
  return value;
}

#endif

// Calls `use` with a null pointer to the stored type. Several dtypes are computed in a real.
template <class T>
OPBENCH_DEVICE auto with_stored(DType dtype, const auto& use) {
  if constexpr (std::is_same_v<T, float>) {
    if (dtype == DType::kFloat16) return use(static_cast<Float16*>(nullptr));
    if (dtype == DType::kBFloat16) return use(static_cast<BFloat16*>(nullptr));
    if (dtype == DType::kInt8) return use(static_cast<std::int8_t*>(nullptr));
    if (dtype == DType::kUInt8) return use(static_cast<std::uint8_t*>(nullptr));
  } else if constexpr (std::is_same_v<T, double>) {
    if (dtype == DType::kInt32) return use(static_cast<std::int32_t*>(nullptr));
    if (dtype == DType::kInt64) return use(static_cast<std::int64_t*>(nullptr));
  }
  return use(static_cast<T*>(nullptr));
}

// This is one thread's view of a segment of a line.
template <class T>
class TeamLine {
 public:
  using Number = T;

  OPBENCH_DEVICE TeamLine(const LineArguments& arguments, std::int64_t team, int member)
      : stage_(arguments.stage), team_(arguments.team), member_(member) {
    const lines::Cut& cut = stage_.cut;
    column_ = team % cut.width;
    segment_ = team / cut.width % cut.segments;
    group_ = team / cut.width / cut.segments;
    length_ = std::min(cut.tile_length, cut.length - segment_ * cut.tile_length);
  }

  OPBENCH_DEVICE std::int64_t group() const { return group_; }

  OPBENCH_DEVICE void move_to(std::int64_t slab, bool is_first) {
    const lines::Cut& cut = stage_.cut;
    slab_ = slab;
    is_first_ = is_first;
    start_ = (slab * cut.length + segment_ * cut.tile_length) * cut.width + column_;
  }

  OPBENCH_DEVICE T count() const { return static_cast<T>(stage_.count); }
  OPBENCH_DEVICE T scalar() const { return static_cast<T>(stage_.scalar); }

  template <class Op>
  OPBENCH_DEVICE T fold(Op op, const auto& f) const {
    // The rounding errors of equal terms add up, so a short line gets short running sums.
    const std::int64_t run = std::min(std::int64_t{lines::kMostSteps}, 16 + length_ / 32) * team_;
    T result = Op::template kIdentity<T>;
    for (std::int64_t i = member_; i < length_;) {
      T part = Op::template kIdentity<T>;
      for (const std::int64_t end = std::min(length_, i + run); i < end; i += team_)
        part = op(part, value(f, i));
      result = op(result, part);
    }
    return team_ == 1 ? result : across_row(result, op);
  }

  OPBENCH_DEVICE auto folds(auto op, const auto&... f) const { return std::array{fold(op, f)...}; }

  OPBENCH_DEVICE T given(std::size_t k) const {
    return load(k, slab_ * stage_.cut.width + column_);
  }
  OPBENCH_DEVICE T derive(const auto& f, auto... statistics) const { return f(statistics...); }
  OPBENCH_DEVICE bool any(const auto& f, T statistic) const { return f(statistic); }

  OPBENCH_DEVICE void put(T statistic) const {
    if (member_ == 0) store(stage_.outputs[0], result_index(), statistic);
  }

  // The first position is the largest of the negated ones.
  OPBENCH_DEVICE void put_first(const auto& f) const {
    std::int64_t i = member_;
    while (i < length_ && !f(At{*this, i})) i += team_;
    if (team_ > 1) i = -across_row(-i, lines::Larger());
    if (member_ != 0) return;
    deliver_element<std::int64_t>({stage_.positions.data, stage_.positions.request}, result_index(),
                                  stage_.earlier_positions == nullptr
                                      ? segment_ * stage_.cut.tile_length + i
                                      : read(stage_.earlier_positions + index_of(i)));
  }

  OPBENCH_DEVICE void map(const auto& f) const {
    for (std::int64_t i = member_; i < length_; i += team_)
      store(stage_.outputs[0], index_of(i), value(f, i));
  }

  OPBENCH_DEVICE void map(const auto& f, const auto& second, const auto& third) const {
    const Request request = is_first_ ? Request::kWrite : Request::kAdd;
    for (std::int64_t i = member_; i < length_; i += team_) {
      deliver_element<T>({stage_.outputs[1].data, request}, group_ * length_ + i, value(second, i));
      deliver_element<T>({stage_.outputs[2].data, request}, group_ * length_ + i, value(third, i));
      store(stage_.outputs[0], index_of(i), value(f, i));
    }
  }

  // Computing a value again costs less than writing it and reading it back.
  OPBENCH_DEVICE auto keep(const auto& f) const { return f; }

 private:
  struct At {
    const TeamLine& line;
    std::int64_t i;

    OPBENCH_DEVICE T element(std::size_t k) const { return line.load(k, line.index_of(i)); }
    OPBENCH_DEVICE T weight(std::size_t k) const { return line.load(k, i); }
    OPBENCH_DEVICE T operator()(T statistic) const { return statistic; }
  };

  OPBENCH_DEVICE std::int64_t index_of(std::int64_t i) const {
    return start_ + i * stage_.cut.width;
  }

  OPBENCH_DEVICE std::int64_t result_index() const {
    return (slab_ * stage_.cut.segments + segment_) * stage_.cut.width + column_;
  }

  OPBENCH_DEVICE T value(const auto& f, std::int64_t i) const {
    return static_cast<T>(f(At{*this, i}));
  }

  OPBENCH_DEVICE T load(std::size_t k, std::int64_t index) const {
    const lines::Array& array = stage_.inputs[k];
    return with_stored<T>(array.dtype, [&]<class Stored>(Stored* /*type*/) {
      return cast<T>(read(static_cast<const Stored*>(array.data) + index));
    });
  }

  OPBENCH_DEVICE static void store(const lines::Array& array, std::int64_t index, T result) {
    if (array.request == Request::kNull) return;
    with_stored<T>(array.dtype, [&]<class Stored>(Stored* /*type*/) {
      deliver_element<Stored>({array.data, array.request}, index, result);
    });
  }

  const lines::Stage& stage_;
  int team_;
  int member_;
  std::int64_t column_ = 0;
  std::int64_t segment_ = 0;
  std::int64_t group_ = 0;
  std::int64_t length_ = 0;
  std::int64_t slab_ = 0;
  std::int64_t start_ = 0;
  bool is_first_ = true;
};

template <class F, Pass Way, class T>
struct OverLines {
  using Arguments = LineArguments;

  static constexpr int kItemsPerThread = 1;
  static constexpr bool kNeedsRegisters = true;
  static_assert(kNeedsRegisters, "nvcc would otherwise call it unused");

  OPBENCH_DEVICE static void run(const Arguments& arguments, std::int64_t block, int thread) {
    const std::int64_t team = (block * kBlockThreads + thread) / arguments.team;
    if (team >= arguments.teams) return;
    TeamLine<T> line(arguments, team, thread % arguments.team);
    const std::int64_t first = line.group() * arguments.slabs;
    const std::int64_t end = std::min(first + arguments.slabs, arguments.stage.cut.slabs);
    for (std::int64_t slab = first; slab < end; ++slab) {
      line.move_to(slab, slab == first);
      if constexpr (std::is_void_v<lines::Unfinished<F, Way, TeamLine<T>>>) {
        lines::start_pass<F, Way>(line);
      } else {
        F::finish(line, lines::start_pass<F, Way>(line));
      }
    }
  }
};

// A warp writes a row of a square. The column that it reads lies in sectors which the block's other
// warps use too.
template <class T>
struct Transpose {
  using Arguments = TransposeArguments;

  static constexpr int kItemsPerThread = 1;
  static constexpr std::int64_t kSide = Arguments::kSide;

  OPBENCH_DEVICE static void run(const Arguments& arguments, std::int64_t block, int thread) {
    const auto next_corner = [&](const Walk::Axis& axis) {
      const std::int64_t squares = (axis.extent + kSide - 1) / kSide;
      const std::int64_t corner = block % squares * kSide;
      block /= squares;
      return corner;
    };
    const std::int64_t column = next_corner(arguments.columns) + thread % kSide;
    const std::int64_t top = next_corner(arguments.rows);
    if (column >= arguments.columns.extent) return;
    std::int64_t from = column * arguments.columns.strides[0];
    std::int64_t to = column;
    for (std::size_t k = 0; k < arguments.others.rank; ++k) {
      const Walk::Axis& axis = arguments.others.axes[k];
      from += block % axis.extent * axis.strides[0];
      to += block % axis.extent * axis.strides[Walk::kOutput];
      block /= axis.extent;
    }
    const Walk::Axis& rows = arguments.rows;
    for (std::int64_t row = top + thread / kSide; row < std::min(top + kSide, rows.extent);
         row += kBlockThreads / kSide) {
      const T value = read(static_cast<const T*>(arguments.input) + from + row * rows.strides[0]);
      const std::int64_t index = to + row * rows.strides[Walk::kOutput];
      // A plain copy keeps every bit.
      arguments.sink.request == Request::kAdd
          ? deliver_element<T>(arguments.sink, index, value)
          : write(static_cast<T*>(arguments.sink.data) + index, value);
    }
  }
};

}  // namespace

int row_team() { return kRowTeam; }

Launch<LineArguments> line_kernel(const lines::Stage& stage) {
  static const auto kernels = lines::tabulate<Launch<LineArguments>>(
      lines::Functors(),
      []<class F, Pass Way, class T>() { return &launch<OverLines<F, Way, T>>; });
  return kernels[stage.functor][static_cast<std::size_t>(stage.pass)][index_of(stage.compute)];
}

Launch<TransposeArguments> transpose_kernel(DType dtype) {
  return with_dtype(dtype, []<class T>() { return &launch<Transpose<T>>; });
}

}  // namespace opbench::ops::cuda

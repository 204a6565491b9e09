#include "opbench/ops/cpu/gather.h"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "opbench/ops/cpu/parallel.h"

namespace opbench::ops {
namespace {

// A patch is a matrix to be copied. The elements of a row of `to` are neighbours.
struct Patch {
  void* to;
  const void* from;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t to_row;  // These three are strides.
  std::int64_t from_row;
  std::int64_t from_column;
};

// This transposes one or two squares of 16 bytes a side, which lie side by side in the result.
// Processors shuffle fastest within 16 bytes.
template <class Word, std::size_t Squares>
struct Transposer {
  static constexpr std::size_t kSide = 16 / sizeof(Word);
  static constexpr auto kRows = static_cast<std::int64_t>(kSide);
  static constexpr auto kColumns = static_cast<std::int64_t>(kSide * Squares);

  // GCC drops the attribute from an alias that depends on a template parameter.
  typedef Word Side __attribute__((vector_size(16)));              // NOLINT(modernize-use-using)
  typedef Word Vector __attribute__((vector_size(16 * Squares)));  // NOLINT(modernize-use-using)

  template <std::size_t... Lane>
  OPBENCH_INLINE static void repeat(Vector& all, const Word* one,
                                    std::index_sequence<Lane...> /*lanes*/) {
    Word value;
    std::memcpy(&value, one, sizeof value);
    const Side side = Side{} + value;
    all = __builtin_shufflevector(side, side, (Lane % kSide)...);
  }

  template <std::size_t... Lane, std::size_t... K>
  OPBENCH_INLINE static void run(Word* to, std::int64_t to_row, const Word* from,
                                 std::int64_t from_column, std::index_sequence<Lane...> /*lanes*/,
                                 std::index_sequence<K...> /*rows*/) {
    const auto load = [&](Vector & vector, std::int64_t k) __attribute__((always_inline)) {
      Side low;
      Side high;
      std::memcpy(&low, from + k * from_column, sizeof low);
      std::memcpy(&high, from + (k + kColumns - kRows) * from_column, sizeof high);
      vector = __builtin_shufflevector(low, high, Lane...);
    };
    // Interleaving the first half of the rows with the second, once for each bit of a row's
    // number, transposes them.
    const auto interleave = [](Vector & out, const Vector& a, const Vector& b, auto upper)
        __attribute__((always_inline)) {
      out = __builtin_shufflevector(
          a, b,
          (Lane / kSide * kSide + Lane % kSide / 2 + decltype(upper)::value * kSide / 2 +
           Lane % 2 * kSide * Squares)...);
    };
    Vector rows[kSide];  // NOLINT(*-avoid-c-arrays): a template argument loses the attribute.
    (load(rows[K], K), ...);
#pragma GCC unroll 4
    for (std::size_t step = 1; step < kSide; step *= 2) {
      const Vector before[]{rows[K]...};  // NOLINT(*-avoid-c-arrays): as above.
      (interleave(rows[K], before[K / 2], before[K / 2 + kSide / 2],
                  std::integral_constant<std::size_t, K % 2>()),
       ...);
    }
    (std::memcpy(to + static_cast<std::int64_t>(K) * to_row, &rows[K], sizeof(Vector)), ...);
  }
};

// The last block in each direction may overlap the one before it. Going down a few blocks first
// uses up the input's cache lines, which evict each other if their stride is a power of two.
template <class Word, std::size_t Squares>
OPBENCH_INLINE void transpose_patch(const Patch patch) {
  using Blocks = Transposer<Word, Squares>;
  constexpr std::int64_t kDepth = sizeof(Word) >= 4 ? 4 * Blocks::kRows : Blocks::kRows;
  for (std::int64_t top = 0; top < patch.rows; top += kDepth) {
    for (std::int64_t next = 0; next < patch.columns; next += Blocks::kColumns) {
      const std::int64_t column = std::min(next, patch.columns - Blocks::kColumns);
      for (std::int64_t down = 0; down < kDepth; down += Blocks::kRows) {
        const std::int64_t row = std::min(top + down, patch.rows - Blocks::kRows);
        Blocks::run(static_cast<Word*>(patch.to) + row * patch.to_row + column, patch.to_row,
                    static_cast<const Word*>(patch.from) + row + column * patch.from_column,
                    patch.from_column, std::make_index_sequence<Blocks::kSide * Squares>(),
                    std::make_index_sequence<Blocks::kSide>());
      }
    }
  }
}

// Each row is a run of the input, or one element of it repeated. The last vector may overlap.
template <class Word, std::size_t Squares, bool Repeats>
OPBENCH_INLINE void copy_runs(const Patch patch) {
  using Vector = typename Transposer<Word, Squares>::Vector;
  constexpr std::int64_t kLanes = Transposer<Word, Squares>::kColumns;
  const std::int64_t last = patch.columns - kLanes;
  const auto for_rows = [&](const auto& cover) __attribute__((always_inline)) {
    for (std::int64_t row = 0; row < patch.rows; ++row) {
      Word* to = static_cast<Word*>(patch.to) + row * patch.to_row;
      const Word* from = static_cast<const Word*>(patch.from) + row * patch.from_row;
      Vector values;
      if constexpr (Repeats)
        Transposer<Word, Squares>::repeat(values, from, std::make_index_sequence<kLanes>());
      cover(
          to, [&](auto... columns) __attribute__((always_inline)) {
            for (const std::int64_t column : {std::int64_t{columns}...}) {
              if constexpr (!Repeats) std::memcpy(&values, from + column, sizeof values);
              std::memcpy(to + column, &values, sizeof values);
            }
          });
    }
  };
  if (last <= kLanes) return for_rows([&](Word* /*to*/, const auto& copy) { copy(0, last); });
  if (last <= 3 * kLanes)
    return for_rows([&](Word* /*to*/, const auto& copy) { copy(0, kLanes, last - kLanes, last); });
  for_rows([&]([[maybe_unused]] Word* to, const auto& copy) {
    for (std::int64_t column = 0; column < last - kLanes; column += 2 * kLanes) {
      if constexpr (!Repeats) __builtin_prefetch(to + column + 16 * kLanes, 1);
      copy(column, column + kLanes);
    }
    copy(last - kLanes, last);
  });
}

template <class Word>
OPBENCH_INLINE void copy_elements(const Patch patch, auto stride) {
  // The tensors' own types may be others of the same size.
  using Any [[gnu::may_alias]] = Word;
  for (std::int64_t row = 0; row < patch.rows; ++row) {
    Any* to = static_cast<Word*>(patch.to) + row * patch.to_row;
    const Any* from = static_cast<const Word*>(patch.from) + row * patch.from_row;
#pragma omp simd
    for (std::int64_t column = 0; column < patch.columns; ++column)
      to[column] = from[column * stride];
  }
}

template <class Word, std::size_t Squares>
OPBENCH_INLINE void copy_patch(const Patch& patch) {
  using Blocks = Transposer<Word, Squares>;
  // Processors have a faster way to write many zeros.
  constexpr Word kZero = 0;
  if (patch.rows == 1 && patch.from_column == 0 &&
      std::memcmp(patch.from, &kZero, sizeof kZero) == 0) {
    std::memset(patch.to, 0, static_cast<std::size_t>(patch.columns) * sizeof(Word));
    return;
  }
  if (patch.columns >= Blocks::kColumns) {
    if (patch.from_column == 0) return copy_runs<Word, Squares, true>(patch);
    if (patch.from_column == 1) return copy_runs<Word, Squares, false>(patch);
    if (patch.from_row == 1 && patch.rows >= Blocks::kRows)
      return transpose_patch<Word, Squares>(patch);
  }
  if (patch.from_column == 2)
    return copy_elements<Word>(patch, std::integral_constant<std::int64_t, 2>());
  copy_elements<Word>(patch, patch.from_column);
}

using PatchLoop = void (*)(const Patch& patch);

template <class Word>
constexpr std::array<PatchLoop, kIsaCount> kPatchLoops{
    For<Isa::kBaseline>::call<&copy_patch<Word, 1>, const Patch&>,
    For<Isa::kAvx2>::call<&copy_patch<Word, 2>, const Patch&>,
    For<Isa::kAvx2>::call<&copy_patch<Word, 2>, const Patch&>};

PatchLoop find_patch_loop(std::int64_t size, Isa isa) {
  const auto& loops = size == 1   ? kPatchLoops<std::uint8_t>
                      : size == 2 ? kPatchLoops<std::uint16_t>
                      : size == 4 ? kPatchLoops<std::uint32_t>
                                  : kPatchLoops<std::uint64_t>;
  return loops[static_cast<std::size_t>(isa)];
}

// The tuner weighs a gather against this plain copy.
const Kernel& copy_kernel(DType dtype) {
  static const auto kernels = [] {
    std::array<Kernel, kDTypeNames.size()> table{};
    for (std::size_t k = 0; k < table.size(); ++k) {
      const Loop loop = with_dtype(static_cast<DType>(k), []<class T>() -> Loop {
        return [](const void* /*state*/, const Pointers& pointers, std::int64_t count) {
          std::memmove(pointers.out[0], pointers.in[0],
                       static_cast<std::size_t>(count) * sizeof(T));
        };
      });
      table[k] = {{loop, loop, loop}, static_cast<DType>(k), 1, 1};
    }
    return table;
  }();
  return kernels[index_of(dtype)];
}

class GatherTask : public Task {
 public:
  GatherTask(const void* from, const Strides& strides, const Output& to, Isa isa)
      : from_(from),
        to_(to),
        size_(size_of(to.dtype)),
        loop_(find_patch_loop(size_, isa)),
        widen_(find_conversion(native_of(to.dtype), to.dtype, isa)),
        add_(find_store(to.dtype, native_of(to.dtype), to.request, isa)),
        copier_(copy_kernel(to.dtype), nullptr, {to.dtype, to.dtype}, isa) {
    merge_axes(strides);
    cut_into_patches();
  }

  // Threads that divided a transposed matrix within its rows would share a cache line in each.
  void run(int threads) override {
    const bool is_one_matrix = patches_ == rows().steps() * columns().steps();
    if (threads > 1 && is_one_matrix && columns().from > 1 &&
        rows().extent >= 2 * kRowGrain * threads) {
      return parallel_for(
          threads, rows().extent, kRowGrain,
          [this](std::int64_t begin, std::int64_t end) { copy_rows(begin, end); }, team());
    }
    parallel_for(
        threads, patches_, 1, [this](std::int64_t begin, std::int64_t end) { copy(begin, end); },
        team());
  }

  Workload workload() const override {
    const auto traits = static_cast<std::uint32_t>(std::min<std::int64_t>(columns().from, 3) * 2 +
                                                   (to_.request == Request::kAdd ? 1 : 0));
    return {&copier_, patches_ == 0 ? 0 : to_.shape.elements(), columns().from <= 1 ? 1.0 : 2.0,
            traits << 16 | length_class(rows().extent) << 8 | length_class(columns().extent),
            std::max<std::int64_t>(patches_, 1)};
  }

 private:
  // A patch spans at most this many elements.
  static constexpr std::int64_t kPatchElements = 4096;
  static constexpr std::int64_t kRowGrain = 16;

  struct Axis {
    std::int64_t extent = 1;
    std::int64_t from = 0;  // These two are strides.
    std::int64_t to = 0;
    std::int64_t step = 1;  // A patch spans this much of the axis.

    std::int64_t steps() const { return (extent + step - 1) / step; }
  };

  const Axis& rows() const { return axes_.end()[-2]; }
  const Axis& columns() const { return axes_.back(); }

  void merge_axes(const Strides& strides) {
    const Strides dense = row_major(to_.shape);
    axes_.assign(2, {});
    for (std::size_t k = 0; k < to_.shape.rank(); ++k) {
      const Axis axis{to_.shape[k], strides[k], dense[k]};
      if (axis.extent == 1) continue;
      if (axes_.back().from == axis.from * axis.extent) {
        axes_.back() = {axes_.back().extent * axis.extent, axis.from, axis.to};
      } else {
        axes_.push_back(axis);
      }
    }
  }

  // A patch's rows are along the axis on which the input is dense, if there is one.
  void cut_into_patches() {
    const auto dense = std::ranges::find(axes_, 1, &Axis::from);
    const bool transposes = dense < axes_.end() - 1 && columns().from != 0;
    if (transposes) std::rotate(dense, dense + 1, axes_.end() - 1);
    const auto fit = [](Axis& axis, std::int64_t most) {
      axis.step = std::max<std::int64_t>(std::min(axis.extent, most), 1);
    };
    Axis& across = axes_.back();
    Axis& down = axes_.end()[-2];
    fit(down, transposes ? 64 : 1);
    fit(across, kPatchElements / down.step & -32);
    fit(down, kPatchElements / across.step);
    patches_ = to_.request == Request::kNull ? 0 : 1;
    for (const Axis& axis : axes_) patches_ *= axis.steps();
  }

  // Copies the patch that begins at these elements, and has at most so many rows and columns.
  OPBENCH_INLINE void copy_at(std::int64_t from, std::int64_t to, std::int64_t most_rows,
                              std::int64_t most_columns) const {
    const Patch patch{advance(to_.data, to * size_),
                      advance(from_, from * size_),
                      std::min(rows().step, most_rows),
                      std::min(columns().step, most_columns),
                      rows().to,
                      rows().from,
                      columns().from};
    to_.request == Request::kAdd ? add(patch) : loop_(patch);
  }

  void copy_rows(std::int64_t begin, std::int64_t end) const {
    for (std::int64_t row = begin; row < end; row += rows().step) {
      for (std::int64_t column = 0; column < columns().extent; column += columns().step) {
        copy_at(row * rows().from + column * columns().from,
                row * rows().to + column * columns().to, end - row, columns().extent - column);
      }
    }
  }

  void copy(std::int64_t begin, std::int64_t end) const {
    std::array<std::int64_t, Shape::kMaxRank + 2> index{};
    for (std::int64_t rest = begin, k = std::ssize(axes_) - 1; rest > 0; --k) {
      const Axis& axis = axes_.begin()[k];
      index.begin()[k] = rest % axis.steps() * axis.step;
      rest /= axis.steps();
    }
    const std::size_t last = axes_.size() - 1;
    for (; begin < end; ++begin) {
      std::int64_t from = 0;
      std::int64_t to = 0;
      for (std::size_t k = 0; k <= last; ++k) {
        from += index[k] * axes_[k].from;
        to += index[k] * axes_[k].to;
      }
      copy_at(from, to, rows().extent - index[last - 1], columns().extent - index[last]);
      for (std::size_t k = last; k > 0 && (index[k] += axes_[k].step) >= axes_[k].extent; --k)
        index[k] = 0;
    }
  }

  [[gnu::noinline]] void add(const Patch& patch) const {
    alignas(kBlockBytes) std::array<std::byte, kPatchElements * 8> gathered;
    alignas(kBlockBytes) std::array<float, kPatchElements> widened;
    Patch staged = patch;
    staged.to = gathered.data();
    staged.to_row = patch.columns;
    loop_(staged);
    if (size_ == 2) widen_(staged.to = widened.data(), gathered.data(), patch.rows * patch.columns);
    for (std::int64_t row = 0; row < patch.rows; ++row) {
      add_(advance(patch.to, row * patch.to_row * size_),
           advance(staged.to, row * patch.columns * size_of(native_of(to_.dtype))), patch.columns);
    }
  }

  const void* from_;
  Output to_;
  std::int64_t size_;
  PatchLoop loop_;
  Transfer widen_;
  Transfer add_;
  Runner copier_;
  std::vector<Axis> axes_;  // The first stands for no axis, so that there are always two.
  std::int64_t patches_ = 0;
};

}  // namespace

std::unique_ptr<Task> gather_task(const void* from, const Strides& strides, const Output& to,
                                  Isa isa) {
  return std::make_unique<GatherTask>(from, strides, to, isa);
}

}  // namespace opbench::ops

#pragma once

#include <cstring>

#include "opbench/ops/families/stages.h"

// These are the CPU's lines, for the passes of functors/lines.h. Their loops have a fixed number of
// lanes, so the order of a sum is the same at any address.
namespace opbench::ops::lines {

// This is a tile in memory, in the dtype that its pass computes in.
struct Block {
  Tile tile = {};
  std::array<const void*, kMostOperands> inputs{};
  std::array<void*, kMostOperands> outputs{};
  // A column's elements lie this far apart.
  std::int64_t input_step = 1;
  std::int64_t output_step = 1;
  std::int64_t* positions = nullptr;
  const std::int64_t* earlier_positions = nullptr;  // They lie as the first input does.
  double count = 1;
  double scalar = 0;
};

using BlockLoop = void (*)(const Block& block);

// Returns the loop of a stage, for rows or for columns as its cut has them.
BlockLoop find_block_loop(const Stage& stage, Isa isa);

// This is what rows and columns share: one slab of a block.
template <class T>
class Slab {
 public:
  using Number = T;

  OPBENCH_INLINE explicit Slab(const Block& block) : block_(block) {}

  OPBENCH_INLINE void move_to(std::int64_t slab) { slab_ = slab; }
  OPBENCH_INLINE T count() const { return static_cast<T>(block_.count); }
  OPBENCH_INLINE T scalar() const { return static_cast<T>(block_.scalar); }

 protected:
  OPBENCH_INLINE const T* input(std::size_t k) const {
    return static_cast<const T*>(block_.inputs[k]);
  }
  OPBENCH_INLINE T* output(std::size_t k) const { return static_cast<T*>(block_.outputs[k]); }

  // `element` is the offset in the block of the element at `position`.
  OPBENCH_INLINE std::int64_t meaning_of(std::int64_t position, std::int64_t element) const {
    return block_.earlier_positions == nullptr ? block_.tile.position + position
                                               : block_.earlier_positions[element];
  }

  Block block_;
  std::int64_t slab_ = 0;
};

// Each loop's body is a call, because variables inside an `omp simd` loop become per-lane arrays.
template <std::int64_t Count, class Body>
OPBENCH_INLINE void for_lanes(const Body& body) {
#pragma omp simd simdlen(Count)
  for (std::int64_t lane = 0; lane < Count; ++lane) body(lane);
}

template <class T>
class Row : public Slab<T> {
 public:
  using Slab<T>::Slab;

  template <class Op>
  OPBENCH_INLINE T fold(Op op, const auto& f) const {
    constexpr T kIdentity = Op::template kIdentity<T>;
    const std::int64_t n = length();
    if (n < kLanes) {
      T result = kIdentity;
      for (std::int64_t i = 0; i < n; ++i) result = op(result, value(f, i));
      return result;
    }
    alignas(kBlockBytes) T part[kLanes];  // NOLINT(*-avoid-c-arrays): lanes are signed.
    std::int64_t i = n / (4 * kLanes) * (4 * kLanes);
    for_lanes<kLanes>([&](std::int64_t lane) { part[lane] = kIdentity; });
    fold_wide(op, f, i, part);
    for (; i + kLanes <= n; i += kLanes)
      for_lanes<kLanes>(
          [&](std::int64_t lane) { part[lane] = op(part[lane], value(f, i + lane)); });
    if (i < n) {
      // The last vector overlaps the one before it, and a mask leaves out what has been counted.
      const Bits* is_new = kMasks.data() + (n - i);
      for_lanes<kLanes>([&](std::int64_t lane) {
        const Bits term = (bit_cast<Bits>(value(f, n - kLanes + lane)) & is_new[lane]) |
                          (bit_cast<Bits>(kIdentity) & static_cast<Bits>(~is_new[lane]));
        part[lane] = op(part[lane], bit_cast<T>(term));
      });
    }
    return halve<kLanes / 2>(op, part);
  }

  OPBENCH_INLINE T given(std::size_t k) const { return this->input(k)[this->slab_]; }
  OPBENCH_INLINE T derive(const auto& f, T statistic) const { return f(statistic); }
  OPBENCH_INLINE void put(T statistic) const { this->output(0)[this->slab_] = statistic; }

  OPBENCH_INLINE void put_first(const auto& f) const {
    std::int64_t i = 0;
    for (; i + 2 * kLanes <= length(); i += 2 * kLanes) {
      Bits found = 0;
#pragma omp simd reduction(| : found)
      for (std::int64_t lane = 0; lane < 2 * kLanes; ++lane) found |= holds(f, i + lane);
      if (found != 0) break;
    }
    // Going backwards takes no branch that depends on the data.
    std::int64_t first = i;
    for (std::int64_t k = std::min(length(), i + 2 * kLanes); k-- > i;)
      first += (k - first) & -static_cast<std::int64_t>(holds(f, k));
    this->block_.positions[this->slab_] = this->meaning_of(first, start() + first);
  }

  OPBENCH_INLINE void map(const auto& f) const { write(this->output(0) + start(), f); }

  OPBENCH_INLINE auto keep(const auto& f) const {
    map(f);
    return [kept = this->output(0) + start()](const At& at) { return kept[at.i]; };
  }

  OPBENCH_INLINE void accumulate(std::size_t k, const auto& f) const {
    T* sums = this->output(k);
    if (this->slab_ == 0) return write(sums, f);
    write(sums, [&](const At& at) { return sums[at.i] + f(at); });
  }

 private:
  using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t,
                                  std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint8_t>>;

  static constexpr std::int64_t kLanes = 32 / sizeof(T);
  static constexpr auto kMasks = [] {
    std::array<Bits, 2 * kLanes> masks{};
    std::fill_n(masks.begin() + kLanes, kLanes, static_cast<Bits>(-1));
    return masks;
  }();

  struct At {
    const Row& row;
    std::int64_t i;

    OPBENCH_INLINE T element(std::size_t k) const { return (row.input(k) + row.start())[i]; }
    OPBENCH_INLINE T weight(std::size_t k) const { return row.input(k)[i]; }
    OPBENCH_INLINE T operator()(T statistic) const { return statistic; }
  };

  OPBENCH_INLINE std::int64_t length() const { return this->block_.tile.length; }
  OPBENCH_INLINE std::int64_t start() const { return this->slab_ * length(); }

  OPBENCH_INLINE T value(const auto& f, std::int64_t i) const {
    return static_cast<T>(f(At{*this, i}));
  }

  OPBENCH_INLINE Bits holds(const auto& f, std::int64_t i) const { return f(At{*this, i}) ? 1 : 0; }

  // Four vectors at a time hide the latency of `op`.
  OPBENCH_INLINE void fold_wide(auto op, const auto& f, std::int64_t count, T* part) const {
    constexpr std::int64_t kStep = 4 * kLanes;
    for (std::int64_t i = 0; i < count;) {
      const std::int64_t end = std::min(count, i + kMostSteps * kStep);
      alignas(kBlockBytes) T wide[kStep];  // NOLINT(*-avoid-c-arrays): lanes are signed.
      for_lanes<kStep>([&](std::int64_t lane) { wide[lane] = value(f, i + lane); });
      for (i += kStep; i < end; i += kStep)
        for_lanes<kStep>(
            [&](std::int64_t lane) { wide[lane] = op(wide[lane], value(f, i + lane)); });
      for_lanes<kLanes>([&](std::int64_t lane) {
        part[lane] = op(part[lane], op(op(wide[lane], wide[lane + 2 * kLanes]),
                                       op(wide[lane + kLanes], wide[lane + 3 * kLanes])));
      });
    }
  }

  template <std::int64_t Half>
  OPBENCH_INLINE static T halve(auto op, const T* part) {
    if constexpr (Half == 1) {
      return op(part[0], part[1]);
    } else {
      T fewer[Half];  // NOLINT(*-avoid-c-arrays): lanes are signed.
      for_lanes<Half>([&](std::int64_t lane) { fewer[lane] = op(part[lane], part[lane + Half]); });
      return halve<Half / 2>(op, fewer);
    }
  }

  OPBENCH_INLINE void write(T* to, const auto& f) const {
    const std::int64_t n = length();
    if (n < kLanes) {
      for (std::int64_t i = 0; i < n; ++i) to[i] = value(f, i);
      return;
    }
    // The last vector may overlap the one before it. It is computed first, as `f` may read `to`.
    alignas(kBlockBytes) T last[kLanes];  // NOLINT(*-avoid-c-arrays): lanes are signed.
    for_lanes<kLanes>([&](std::int64_t lane) { last[lane] = value(f, n - kLanes + lane); });
    std::int64_t i = 0;
    for (; i + 4 * kLanes < n; i += 4 * kLanes)
      for_lanes<4 * kLanes>([&](std::int64_t lane) { to[i + lane] = value(f, i + lane); });
    for (; i + kLanes < n; i += kLanes)
      for_lanes<kLanes>([&](std::int64_t lane) { to[i + lane] = value(f, i + lane); });
    for_lanes<kLanes>([&](std::int64_t lane) { to[n - kLanes + lane] = last[lane]; });
  }
};

// Each column of a slab is a lane.
template <class T>
class Columns : public Slab<T> {
 public:
  using Slab<T>::Slab;

  template <class Value>
  struct alignas(kBlockBytes) Lanes {
    Value of[kMostColumns];  // NOLINT(*-avoid-c-arrays): lanes are signed.
  };
  using Statistic = Lanes<T>;

  template <class Op>
  OPBENCH_INLINE Statistic fold(Op op, const auto& f) const {
    Statistic result;
    Statistic later;
    std::int64_t i = 0;
    do {
      T* part = i == 0 ? result.of : later.of;
      const std::int64_t end = std::min(length(), i + 4 * kMostSteps);
      for_columns([&](std::int64_t j) { part[j] = Op::template kIdentity<T>; });
      for (; i + 4 <= end; i += 4) {
        for_columns([&](std::int64_t j) {
          part[j] = op(part[j], op(op(value(f, i, j), value(f, i + 1, j)),
                                   op(value(f, i + 2, j), value(f, i + 3, j))));
        });
      }
      for (; i < end; ++i)
        for_columns([&](std::int64_t j) { part[j] = op(part[j], value(f, i, j)); });
      if (part == later.of)
        for_columns([&](std::int64_t j) { result.of[j] = op(result.of[j], later.of[j]); });
    } while (i < length());
    return result;
  }

  OPBENCH_INLINE Statistic given(std::size_t k) const {
    Statistic result;
    for_columns([&](std::int64_t j) { result.of[j] = this->input(k)[first_line() + j]; });
    return result;
  }

  OPBENCH_INLINE Statistic derive(const auto& f, const Statistic& statistic) const {
    Statistic result;
    for_columns([&](std::int64_t j) { result.of[j] = f(statistic.of[j]); });
    return result;
  }

  OPBENCH_INLINE void put(const Statistic& statistic) const {
    for_columns([&](std::int64_t j) { this->output(0)[first_line() + j] = statistic.of[j]; });
  }

  OPBENCH_INLINE void put_first(const auto& f) const {
    Lanes<std::int32_t> first;
    for_columns([&](std::int64_t j) { first.of[j] = 0; });
    for (auto i = static_cast<std::int32_t>(length()); i-- > 0;) {
      for_columns([&](std::int64_t j) {
        first.of[j] += (i - first.of[j]) & (f(At{*this, i, j}) ? -1 : 0);
      });
    }
    for (std::int64_t j = 0; j < this->block_.tile.width; ++j) {
      this->block_.positions[first_line() + j] =
          this->meaning_of(first.of[j], input_row(first.of[j]) + j);
    }
  }

  OPBENCH_INLINE void map(const auto& f) const {
    for (std::int64_t i = 0; i < length(); ++i)
      for_columns([&, to = result_row(i)](std::int64_t j) { to[j] = value(f, i, j); });
  }

  OPBENCH_INLINE auto keep(const auto& f) const {
    map(f);
    return [this](const At& at) { return result_row(at.i)[at.j]; };
  }

 private:
  struct At {
    const Columns& columns;
    std::int64_t i;
    std::int64_t j;

    OPBENCH_INLINE T element(std::size_t k) const {
      return (columns.input(k) + columns.input_row(i))[j];
    }
    OPBENCH_INLINE T operator()(const Statistic& statistic) const { return statistic.of[j]; }
  };

  OPBENCH_INLINE std::int64_t length() const { return this->block_.tile.length; }
  OPBENCH_INLINE std::int64_t first_line() const { return this->slab_ * this->block_.tile.width; }

  OPBENCH_INLINE std::int64_t input_row(std::int64_t i) const {
    return (this->slab_ * length() + i) * this->block_.input_step;
  }

  OPBENCH_INLINE T* result_row(std::int64_t i) const {
    return this->output(0) + (this->slab_ * length() + i) * this->block_.output_step;
  }

  OPBENCH_INLINE T value(const auto& f, std::int64_t i, std::int64_t j) const {
    return static_cast<T>(f(At{*this, i, j}));
  }

  OPBENCH_INLINE void for_columns(const auto& body) const {
    const std::int64_t width = this->block_.tile.width;
#pragma omp simd
    for (std::int64_t j = 0; j < width; ++j) body(j);
  }
};

}  // namespace opbench::ops::lines

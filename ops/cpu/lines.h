#pragma once

#include <cstring>

#include "opbench/ops/cpu/lanes.h"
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

// Returns a loop that reads its float16 input as it is stored, or null if the stage has none.
BlockLoop find_loop_for_halves(const Stage& stage, Isa isa);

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

// Left to itself, GCC ends with a horizontal addition, which is slow.
OPBENCH_INLINE float sum_of_eight(const float* terms) {
  using Four [[gnu::vector_size(16)]] = float;
  Four sums;
  Four rest;
  std::memcpy(&sums, terms, sizeof sums);
  std::memcpy(&rest, terms + 4, sizeof rest);
  sums += rest;
  sums += __builtin_shufflevector(sums, sums, 2, 3, 0, 1);
  return (sums + __builtin_shufflevector(sums, sums, 1, 0, 3, 2))[0];
}

template <class T>
class Row : public Slab<T> {
 public:
  using Slab<T>::Slab;

  static constexpr bool is_short(std::int64_t n) { return n >= kLanes && n <= 4 * kLanes; }

  OPBENCH_INLINE T fold(auto op, const auto& f) const { return folds(op, f)[0]; }

  template <class Op, class... F>
  OPBENCH_INLINE std::array<T, sizeof...(F)> folds(Op op, const F&... f) const {
    return fold_each(op, std::index_sequence_for<F...>(), f...);
  }

  OPBENCH_INLINE T given(std::size_t k) const { return this->input(k)[this->slab_]; }
  OPBENCH_INLINE T derive(const auto& f, auto... statistics) const { return f(statistics...); }
  OPBENCH_INLINE bool any(const auto& f, T statistic) const { return f(statistic); }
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

  OPBENCH_INLINE void map(const auto& f) const {
    write({this->output(0) + start()}, std::index_sequence<0>(), f);
  }

  OPBENCH_INLINE void map(const auto& f, const auto& second, const auto& third) const {
    const std::array to{this->output(0) + start(), this->output(1), this->output(2)};
    if (this->slab_ == 0) {
      for (T* sums : {to[1], to[2]}) std::fill_n(sums, length(), T{0});
    }
    write(
        to, std::make_index_sequence<3>(), f,
        [&](const At& at) { return to[1][at.i] + second(at); },
        [&](const At& at) { return to[2][at.i] + third(at); });
  }

  OPBENCH_INLINE auto keep(const auto& f) const {
    map(f);
    return [kept = this->output(0) + start()](const At& at) { return kept[at.i]; };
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

  template <class Op, std::size_t... K>
  OPBENCH_INLINE std::array<T, sizeof...(K)> fold_each(Op op, std::index_sequence<K...> /*each*/,
                                                       const auto&... f) const {
    constexpr T kIdentity = Op::template kIdentity<T>;
    const std::int64_t n = length();
    if (n < kLanes) {
      std::array results{(static_cast<void>(K), kIdentity)...};
      for (std::int64_t i = 0; i < n; ++i) ((results[K] = op(results[K], value(f, i))), ...);
      return results;
    }
    // NOLINTNEXTLINE(*-avoid-c-arrays): lanes are signed.
    alignas(kBlockBytes) T part[sizeof...(K)][kLanes];
    for_lanes<kLanes>([&](std::int64_t lane) { ((part[K][lane] = kIdentity), ...); });
    // Several folds at once keep the processor busy without it, so they go wide only if long.
    constexpr std::int64_t kLeastWide = (sizeof...(K) == 1 ? 8 : kMostSteps) * kLanes;
    std::int64_t i = n < kLeastWide ? 0 : n / (4 * kLanes) * (4 * kLanes);
    if (i > 0) (fold_wide(op, f, i, part[K]), ...);
    for (; i + kLanes <= n; i += kLanes) {
      for_lanes<kLanes>([&](std::int64_t lane) {
        ((part[K][lane] = op(part[K][lane], value(f, i + lane))), ...);
      });
    }
    if (i < n) {
      // The last vector overlaps the one before it, and a mask leaves out what has been counted.
      const Bits* is_new = kMasks.data() + (n - i);
      const auto if_new = [&](T term, std::int64_t lane) {
        return bit_cast<T>(static_cast<Bits>((bit_cast<Bits>(term) & is_new[lane]) |
                                             (bit_cast<Bits>(kIdentity) & ~is_new[lane])));
      };
      for_lanes<kLanes>([&](std::int64_t lane) {
        ((part[K][lane] = op(part[K][lane], if_new(value(f, n - kLanes + lane), lane))), ...);
      });
    }
    return {halve<kLanes / 2>(op, part[K])...};
  }

  // Four vectors at a time hide the latency of `op`.
  OPBENCH_INLINE void fold_wide(auto op, const auto& f, std::int64_t count, T* part) const {
    constexpr std::int64_t kStep = 4 * kLanes;
    for (std::int64_t i = 0; i < count;) {
      const std::int64_t end = std::min(count, i + kMostSteps * kStep);
      alignas(kBlockBytes) T wide[kStep];  // NOLINT(*-avoid-c-arrays): lanes are signed.
      for_lanes<kStep>([&](std::int64_t lane) { wide[lane] = value(f, i + lane); });
      i += kStep;
      // Clang keeps `wide` in memory, which costs more than a plain read does.
      if constexpr (kIsClang && std::is_same_v<decltype(f), const FirstInput&>) {
        for (; i + 4 * kStep <= end; i += 4 * kStep) {
          for_lanes<kStep>([&](std::int64_t lane) {
            const auto term = [&](std::int64_t k) { return value(f, i + k * kStep + lane); };
            wide[lane] = op(wide[lane], op(op(term(0), term(1)), op(term(2), term(3))));
          });
        }
      }
      for (; i < end; i += kStep)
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
    if constexpr (std::is_same_v<decltype(op), Plus> && std::is_same_v<T, float>) {
      return sum_of_eight(part);
    } else if constexpr (Half == 1) {
      return op(part[0], part[1]);
    } else {
      T fewer[Half];  // NOLINT(*-avoid-c-arrays): lanes are signed.
      for_lanes<Half>([&](std::int64_t lane) { fewer[lane] = op(part[lane], part[lane + Half]); });
      return halve<Half / 2>(op, fewer);
    }
  }

  template <std::size_t... K>
  OPBENCH_INLINE void write(const std::array<T*, sizeof...(K)>& to,
                            std::index_sequence<K...> /*each*/, const auto&... f) const {
    // All values of a position come before its stores, as an output may be an input too.
    const auto put_all = [&](std::int64_t i) {
      [&](auto... values) { ((to[K][i] = values), ...); }(value(f, i)...);
    };
    const std::int64_t n = length();
    if (n < kLanes) {
      for (std::int64_t i = 0; i < n; ++i) put_all(i);
      return;
    }
    // The last vector may overlap the one before it. It is computed first, as `f` may read `to`.
    // NOLINTNEXTLINE(*-avoid-c-arrays): lanes are signed.
    alignas(kBlockBytes) T last[sizeof...(K)][kLanes];
    for_lanes<kLanes>(
        [&](std::int64_t lane) { ((last[K][lane] = value(f, n - kLanes + lane)), ...); });
    std::int64_t i = 0;
    for (; sizeof...(K) == 1 && i + 4 * kLanes < n; i += 4 * kLanes)
      for_lanes<4 * kLanes>([&](std::int64_t lane) { put_all(i + lane); });
    for (; i + kLanes < n; i += kLanes)
      for_lanes<kLanes>([&](std::int64_t lane) { put_all(i + lane); });
    for_lanes<kLanes>(
        [&](std::int64_t lane) { ((to[K][n - kLanes + lane] = last[K][lane]), ...); });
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
      // A plain read is so cheap that the loop's own cost would show.
      constexpr int kRows = std::is_same_v<decltype(f), const FirstInput&> ? 8 : 4;
      for (; i + kRows <= end; i += kRows)
        for_columns([&](std::int64_t j) { part[j] = op(part[j], tree<kRows>(op, f, i, j)); });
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

  OPBENCH_INLINE Statistic derive(const auto& f, const auto&... statistics) const {
    Statistic result;
    for_columns([&](std::int64_t j) { result.of[j] = f(statistics.of[j]...); });
    return result;
  }

  OPBENCH_INLINE bool any(const auto& f, const Statistic& statistic) const {
    int found = 0;
    const std::int64_t width = this->block_.tile.width;
#pragma omp simd reduction(| : found)
    for (std::int64_t j = 0; j < width; ++j) found |= f(statistic.of[j]) ? 1 : 0;
    return found != 0;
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

  template <int Rows>
  OPBENCH_INLINE T tree(auto op, const auto& f, std::int64_t i, std::int64_t j) const {
    if constexpr (Rows == 1) {
      return value(f, i, j);
    } else {
      return op(tree<Rows / 2>(op, f, i, j), tree<Rows / 2>(op, f, i + Rows / 2, j));
    }
  }

  OPBENCH_INLINE void for_columns(const auto& body) const {
    const std::int64_t width = this->block_.tile.width;
#pragma omp simd
    for (std::int64_t j = 0; j < width; ++j) body(j);
  }
};

}  // namespace opbench::ops::lines

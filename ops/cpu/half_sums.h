#pragma once

#include "opbench/ops/convert.h"
#include "opbench/ops/cpu/halves.h"
#include "opbench/ops/cpu/lines.h"

#ifdef __x86_64__

// A sum costs less than widening float16 through memory would, so these lines widen in registers.
// They need AVX2, and a tile no longer than a segment.
namespace opbench::ops::lines {

struct Eight {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from an alias.
  typedef float Vector __attribute__((vector_size(32)));

  Vector sums{};

  OPBENCH_INLINE void add(const Float16* from) {
    Vector terms;
    Halves<Isa::kAvx2>::widen(reinterpret_cast<float*>(&terms), from);
    sums += terms;
  }
};

class HalfRow : public Row<float> {
 public:
  using Row::Row;
  using Narrow = Float16;

  OPBENCH_INLINE float fold(Plus /*op*/, FirstInput /*f*/) const {
    const std::int64_t n = block_.tile.length;
    const Float16* row = static_cast<const Float16*>(block_.inputs[0]) + slab_ * n;
    std::array<Eight, 4> parts;
    std::int64_t i = 0;
    for (; i + 32 <= n; i += 32) {
      for (std::size_t k = 0; k < parts.size(); ++k) parts[k].add(row + i + 8 * k);
    }
    for (; i + 8 <= n; i += 8) parts[0].add(row + i);
    float total = 0;
    for (; i < n; ++i) total += convert<float>(row[i]);
    const Eight::Vector all = (parts[0].sums + parts[1].sums) + (parts[2].sums + parts[3].sums);
    return total + sum_of_eight(reinterpret_cast<const float*>(&all));
  }
};

class HalfColumns : public Columns<float> {
 public:
  using Columns::Columns;
  using Narrow = Float16;

  OPBENCH_INLINE Statistic fold(Plus /*op*/, FirstInput /*f*/) const {
    constexpr std::int64_t kRowsAtOnce = 8;
    const std::int64_t n = block_.tile.length;
    const std::int64_t width = block_.tile.width;
    const std::int64_t step = block_.input_step;
    const Float16* top = static_cast<const Float16*>(block_.inputs[0]) + slab_ * n * step;
    Statistic result;
    std::fill_n(result.of, width, 0.0F);
    const auto add_rows = [&](const Float16* from, auto rows) __attribute__((always_inline)) {
      for (std::int64_t j = 0; j + 8 <= width; j += 8) {
        Eight part;
        for (std::int64_t i = 0; i < rows; ++i) part.add(from + i * step + j);
        *reinterpret_cast<Eight::Vector*>(result.of + j) += part.sums;
      }
    };
    std::int64_t i = 0;
    for (; i + kRowsAtOnce <= n; i += kRowsAtOnce)
      add_rows(top + i * step, std::integral_constant<std::int64_t, kRowsAtOnce>());
    add_rows(top + i * step, n - i);
    for (std::int64_t j = width & -8; j < width; ++j) {
      for (i = 0; i < n; ++i) result.of[j] += convert<float>(top[i * step + j]);
    }
    return result;
  }
};

}  // namespace opbench::ops::lines

#endif

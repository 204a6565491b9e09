#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "opbench/ops/cpu/isa.h"

namespace opbench::ops::sparse {

// This is one row of a CSR matrix.
struct CsrRow {
  std::span<const std::int64_t> columns;
  const std::byte* values = nullptr;
  std::int64_t entries_after = 0;  // Later rows have so many, which may be read.
};

// A merge must finish each step before it knows what to load for the next. A RowUnion marks both
// rows' columns instead, which tells every entry its place, whatever the others do.
class RowUnion {
 public:
  // unite() may overwrite this many values after those that it is to write.
  static constexpr std::int64_t kSpareValues = 8;

  // A value has `size` bytes.
  RowUnion(std::int64_t columns, std::int64_t size, Isa isa);

  // Returns the number of columns that either row has.
  std::int64_t count(const std::array<CsrRow, 2>& rows);

  // Writes those columns, and each row's values in their order, with zeros where it has none.
  // Returns their number. The memory at `result` is fetched meanwhile, for as many values.
  std::int64_t unite(const std::array<CsrRow, 2>& rows, std::int64_t* columns,
                     const std::array<std::byte*, 2>& values, const std::byte* result);

 private:
  std::int64_t size_;
  bool expands_;                      // The rows are spread by vectors, not entry by entry.
  std::vector<std::uint64_t> sums_;   // Each byte counts the marks of its word, up to its column.
  std::vector<std::int64_t> before_;  // This counts the marks in earlier words.
  // For each row, these have a byte for each column, and a bit for each place in the union.
  std::array<std::vector<std::uint8_t>, 2> marks_;
  std::array<std::vector<std::uint8_t>, 2> presence_;
};

}  // namespace opbench::ops::sparse

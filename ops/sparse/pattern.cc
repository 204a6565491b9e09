#include "opbench/ops/sparse/pattern.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "opbench/ops/error.h"

namespace opbench::ops {
namespace {

using std::to_string;

// `what` is the word for one index in an error, such as "row".
void check_rising(const Pattern& pattern, std::int64_t begin, std::int64_t end, std::int64_t extent,
                  const std::string& what) {
  const std::int64_t* indices = pattern.indices.data();
  const auto is_inside = [&](std::int64_t i) { return indices[i] >= 0 && indices[i] < extent; };
  std::int64_t i = begin;
  while (i < end && is_inside(i) && (i == begin || indices[i] > indices[i - 1])) ++i;
  if (i >= end) return;
  const std::string found = what + " " + to_string(indices[i]) + " at position " + to_string(i);
  if (!is_inside(i))
    throw Error(found + " is out of range: there are " + to_string(extent) + " " + what + "s");
  if (indices[i] == indices[i - 1]) throw Error(found + " is repeated");
  throw Error(found + " comes after " + to_string(indices[i - 1]) + "; they must be sorted");
}

void check_offsets(const Pattern& pattern, std::int64_t rows) {
  const std::int64_t* offsets = pattern.offsets;
  if (offsets == nullptr) throw Error("a csr tensor needs offsets");
  const auto found = [&](std::int64_t row) {
    return "offset " + to_string(offsets[row]) + " at position " + to_string(row);
  };
  if (offsets[0] != 0) throw Error(found(0) + " must be 0");
  for (std::int64_t row = 1; row <= rows; ++row) {
    if (offsets[row] < offsets[row - 1])
      throw Error(found(row) + " is less than the one before it");
  }
  if (offsets[rows] != pattern.entries())
    throw Error(found(rows) + " must be the number of columns stored, " +
                to_string(pattern.entries()));
}

// Returns the first of the entries [begin, end) whose index is `index` or more.
std::int64_t first_from(const Pattern& pattern, std::int64_t begin, std::int64_t end,
                        std::int64_t index) {
  const std::int64_t* indices = pattern.indices.data();
  return std::lower_bound(indices + begin, indices + end, index) - indices;
}

template <std::size_t Size>
void spell_out_columns(const Pattern& pattern, std::int64_t columns, const std::byte* values,
                       std::int64_t begin, std::int64_t end, std::byte* to) {
  constexpr auto kSize = static_cast<std::int64_t>(Size);
  const std::int64_t* indices = pattern.indices.data();
  std::int64_t row = begin / columns;
  std::int64_t i =
      first_from(pattern, pattern.offsets[row], pattern.offsets[row + 1], begin % columns);
  for (std::int64_t start = row * columns; start < end; start += columns) {
    for (const std::int64_t last = pattern.offsets[++row]; i < last && start + indices[i] < end;
         ++i)
      std::memcpy(to + (start + indices[i] - begin) * kSize, values + i * kSize, Size);
  }
}

}  // namespace

void check_storage(Storage storage, const Shape& shape) {
  if (storage == Storage::kCsr && shape.rank() != 2)
    throw Error("csr needs two axes, but shape " + to_string(shape) + " has " +
                to_string(shape.rank()));
  if (storage == Storage::kRowSparse && shape.rank() == 0)
    throw Error("row_sparse needs at least one axis");
}

void check_pattern(const Pattern& pattern, const Shape& shape) {
  check_storage(pattern.storage, shape);
  if (pattern.storage == Storage::kRowSparse)
    check_rising(pattern, 0, pattern.entries(), shape[0], "row");
  if (pattern.storage != Storage::kCsr) return;
  check_offsets(pattern, shape[0]);
  const std::string what = "column";
  for (std::int64_t row = 0; row < shape[0]; ++row)
    check_rising(pattern, pattern.offsets[row], pattern.offsets[row + 1], shape[1], what);
}

std::int64_t entry_width(Storage storage, const Shape& shape) {
  return storage == Storage::kRowSparse ? shape.with(0, 1).elements() : 1;
}

std::int64_t most_entries(Storage storage, const Shape& shape) {
  return storage == Storage::kRowSparse ? shape[0] : shape.elements();
}

std::int64_t stored_elements(const Pattern& pattern, const Shape& shape) {
  return pattern.is_sparse() ? pattern.entries() * entry_width(pattern.storage, shape)
                             : shape.elements();
}

std::int64_t find_stored(const Pattern& pattern, const Shape& shape, std::int64_t element) {
  if (!pattern.is_sparse()) return element;
  const std::int64_t width = shape.elements() / shape[0];
  const std::int64_t row = element / width;
  const bool is_csr = pattern.storage == Storage::kCsr;
  const std::int64_t index = is_csr ? element % width : row;
  const std::int64_t end = is_csr ? pattern.offsets[row + 1] : pattern.entries();
  const std::int64_t entry = first_from(pattern, is_csr ? pattern.offsets[row] : 0, end, index);
  if (entry == end || pattern.indices.data()[entry] != index) return -1;
  return is_csr ? entry : entry * width + element % width;
}

std::int64_t element_at(const Pattern& pattern, const Shape& shape, std::int64_t place) {
  if (!pattern.is_sparse()) return place;
  const std::int64_t width = shape.elements() / shape[0];
  if (pattern.storage == Storage::kRowSparse)
    return pattern.indices.data()[place / width] * width + place % width;
  const std::int64_t* ends = pattern.offsets + 1;
  return (std::upper_bound(ends, ends + shape[0], place) - ends) * width +
         pattern.indices.data()[place];
}

void spell_out(const Pattern& pattern, const Shape& shape, const void* values, std::int64_t size,
               std::int64_t begin, std::int64_t count, void* to) {
  if (count == 0) return;
  const auto* in = static_cast<const std::byte*>(values);
  auto* out = static_cast<std::byte*>(std::memset(to, 0, static_cast<std::size_t>(count * size)));
  const std::int64_t end = begin + count;
  const std::int64_t width = shape.elements() / shape[0];
  if (pattern.storage == Storage::kCsr) {
    const auto spell = size == 1   ? spell_out_columns<1>
                       : size == 2 ? spell_out_columns<2>
                       : size == 4 ? spell_out_columns<4>
                                   : spell_out_columns<8>;
    return spell(pattern, width, in, begin, end, out);
  }
  for (std::int64_t i = first_from(pattern, 0, pattern.entries(), begin / width);
       i < pattern.entries(); ++i) {
    const std::int64_t start = pattern.indices.data()[i] * width;
    if (start >= end) break;
    const std::int64_t from = std::max(start, begin);
    std::memcpy(out + (from - begin) * size, in + (i * width + from - start) * size,
                static_cast<std::size_t>((std::min(start + width, end) - from) * size));
  }
}

}  // namespace opbench::ops

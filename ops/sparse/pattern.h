#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "opbench/ops/shape.h"

// A pattern says which elements of a tensor are stored. The others are zero. An entry is what one
// index stands for: a whole row under row_sparse, and an element under csr.
namespace opbench::ops {

enum class Storage { kDense, kRowSparse, kCsr };

inline constexpr std::array<std::string_view, 3> kStorageNames{"dense", "row_sparse", "csr"};

constexpr std::string_view name_of(Storage storage) {
  return kStorageNames[static_cast<std::size_t>(storage)];
}

// A pattern points into memory that someone else owns.
struct Pattern {
  Storage storage = Storage::kDense;
  std::span<const std::int64_t> indices = {};  // They are sorted rows, or sorted columns per row.
  const std::int64_t* offsets = nullptr;       // csr keeps each row's start here, and then the end.

  bool is_sparse() const { return storage != Storage::kDense; }
  std::int64_t entries() const { return std::ssize(indices); }
};

// A room is where a kernel writes an output's pattern.
struct Room {
  Storage storage = Storage::kDense;
  std::span<std::int64_t> indices = {};  // The values have room for as many entries.
  std::int64_t* offsets = nullptr;
  std::int64_t* stored = nullptr;  // The kernel writes the number of entries here.
};

// Throws Error unless a tensor of this shape can have this storage.
void check_storage(Storage storage, const Shape& shape);

// Calls check_storage(), and throws Error at an index that is unsorted, repeated or out of range.
void check_pattern(const Pattern& pattern, const Shape& shape);

// An entry's width counts elements. A dense tensor's entries are its elements.
std::int64_t entry_width(Storage storage, const Shape& shape);
std::int64_t most_entries(Storage storage, const Shape& shape);
std::int64_t stored_elements(const Pattern& pattern, const Shape& shape);

// These map an element's row-major index to its place among the stored values (or -1), and back.
std::int64_t find_stored(const Pattern& pattern, const Shape& shape, std::int64_t element);
std::int64_t element_at(const Pattern& pattern, const Shape& shape, std::int64_t place);

// Writes elements [begin, begin + count) of a sparse tensor densely. `size` is an element's bytes.
void spell_out(const Pattern& pattern, const Shape& shape, const void* values, std::int64_t size,
               std::int64_t begin, std::int64_t count, void* to);

}  // namespace opbench::ops

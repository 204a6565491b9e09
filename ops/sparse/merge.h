#pragma once

#include <vector>

#include "opbench/ops/sparse/parts.h"

namespace opbench::ops::sparse {

// A merge forms the union or intersection of two patterns of one storage. A union of row_sparse
// patterns may take any number of them.
class Merge {
 public:
  Merge(std::vector<Pattern> patterns, const Shape& shape, bool intersects, const Room& room);

  // Writes the room, and returns the number of entries.
  std::int64_t run(int threads, int team);

  // Returns, for each entry of the result, which entry of the k-th pattern it is, or -1.
  const std::int64_t* sources(std::size_t k) const { return sources_[k].data(); }

  std::int64_t input_entries() const { return entries_of(patterns_); }

  // Returns about how many entries the result has. It looks only at the first rows.
  std::int64_t expected_entries() const;

  // Threads must count before they can write, which pays only for many entries.
  bool shares_out() const { return input_entries() >= 8192; }

 private:
  // Each of these goes on from entry `count` of the result, and returns where it ends.
  template <bool Writes>
  std::int64_t merge_rows(Range rows, std::int64_t count);
  template <bool Writes>
  std::int64_t merge_two(Range a, Range b, std::int64_t count);
  template <bool Writes>
  std::int64_t merge_many(std::vector<Range> ranges, std::int64_t count);

  std::vector<Pattern> patterns_;
  std::int64_t rows_;
  bool intersects_;
  Room room_;
  std::vector<std::vector<std::int64_t>> sources_;
};

// Returns the most entries that the result can have.
std::int64_t merged_entries(const std::vector<Pattern>& patterns, const Shape& shape,
                            bool intersects);

}  // namespace opbench::ops::sparse

#include "opbench/ops/sparse/merge.h"

#include <algorithm>

namespace opbench::ops::sparse {

std::int64_t merged_entries(const std::vector<Pattern>& patterns, const Shape& shape,
                            bool intersects) {
  if (intersects) return std::min(patterns[0].entries(), patterns[1].entries());
  return std::min(entries_of(patterns), most_entries(patterns[0].storage, shape));
}

Merge::Merge(std::vector<Pattern> patterns, const Shape& shape, bool intersects, const Room& room)
    : patterns_(std::move(patterns)),
      rows_(shape[0]),
      intersects_(intersects),
      room_(room),
      sources_(patterns_.size(), std::vector<std::int64_t>(static_cast<std::size_t>(
                                     merged_entries(patterns_, shape, intersects)))) {}

std::int64_t Merge::expected_entries() const {
  constexpr std::size_t kSampledEntries = 256;
  const auto most = std::ssize(sources_[0]);
  if (room_.storage == Storage::kCsr || patterns_.size() != 2 || most == 0) return most;
  const auto a = patterns_[0].indices;
  const auto b = patterns_[1].indices;
  std::size_t i = 0;
  std::size_t j = 0;
  std::int64_t shared = 0;
  while (i < a.size() && j < b.size() && i + j < kSampledEntries) {
    const auto [x, y] = std::pair(a[i], b[j]);
    shared += x == y ? 1 : 0;
    i += x <= y ? 1 : 0;
    j += y <= x ? 1 : 0;
  }
  if (i < a.size() && j < b.size())
    shared = shared * input_entries() / static_cast<std::int64_t>(i + j);
  return std::min(intersects_ ? shared : input_entries() - shared, most);
}

std::int64_t Merge::run(int threads, int team) {
  if (room_.storage == Storage::kCsr) room_.offsets[0] = 0;
  return *room_.stored = merge_in_parts(
             patterns_, rows_, shares_out() ? threads : 1, team,
             {[this](int /*part*/, Range rows) { return merge_rows<false>(rows, 0); },
              [this](int /*part*/, Range rows, std::int64_t start) {
                return merge_rows<true>(rows, start);
              }});
}

template <bool Writes>
std::int64_t Merge::merge_rows(Range rows, std::int64_t count) {
  if (room_.storage == Storage::kCsr) {
    const std::int64_t* a = patterns_[0].offsets;
    const std::int64_t* b = patterns_[1].offsets;
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
      count = merge_two<Writes>({a[row], a[row + 1]}, {b[row], b[row + 1]}, count);
      if constexpr (Writes) room_.offsets[row + 1] = count;
    }
    return count;
  }
  if (patterns_.size() == 2)
    return merge_two<Writes>(entries_of(patterns_[0], rows), entries_of(patterns_[1], rows), count);
  std::vector<Range> ranges;
  for (const Pattern& pattern : patterns_) ranges.push_back(entries_of(pattern, rows));
  return merge_many<Writes>(std::move(ranges), count);
}

// Which side comes next is as good as random, so that is computed, and not branched on.
template <bool Writes>
std::int64_t Merge::merge_two(Range a, Range b, std::int64_t count) {
  const std::int64_t* left = patterns_[0].indices.data();
  const std::int64_t* right = patterns_[1].indices.data();
  const auto emit = [&count, indices = room_.indices.data(), from_a = sources_[0].data(),
                     from_b = sources_[1].data()](std::int64_t index, std::int64_t i,
                                                  std::int64_t j) {
    if constexpr (Writes) {
      indices[count] = index;
      from_a[count] = i;
      from_b[count] = j;
    }
    ++count;
  };
  const bool unites = !intersects_;
  auto [i, j] = std::pair(a.begin, b.begin);
  while (i < a.end && j < b.end) {
    const std::int64_t x = left[i];
    const std::int64_t y = right[j];
    const std::int64_t takes_a = x <= y ? 1 : 0;
    const std::int64_t takes_b = y <= x ? 1 : 0;
    if (unites || x == y) emit(std::min(x, y), i | (takes_a - 1), j | (takes_b - 1));
    i += takes_a;
    j += takes_b;
  }
  for (; unites && i < a.end; ++i) emit(left[i], i, -1);
  for (; unites && j < b.end; ++j) emit(right[j], -1, j);
  return count;
}

template <bool Writes>
std::int64_t Merge::merge_many(std::vector<Range> ranges, std::int64_t count) {
  const auto next_of = [&](std::size_t k) {
    return ranges[k].begin < ranges[k].end ? patterns_[k].indices.data()[ranges[k].begin] : rows_;
  };
  for (;; ++count) {
    std::int64_t row = rows_;
    for (std::size_t k = 0; k < ranges.size(); ++k) row = std::min(row, next_of(k));
    if (row == rows_) return count;
    if constexpr (Writes) room_.indices.data()[count] = row;
    for (std::size_t k = 0; k < ranges.size(); ++k) {
      const std::int64_t takes = next_of(k) == row ? 1 : 0;
      if constexpr (Writes) sources_[k].data()[count] = ranges[k].begin | (takes - 1);
      ranges[k].begin += takes;
    }
  }
}

}  // namespace opbench::ops::sparse

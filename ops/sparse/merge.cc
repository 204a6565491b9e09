#include "opbench/ops/sparse/merge.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace opbench::ops::sparse {

std::int64_t merged_entries(const std::vector<Pattern>& patterns, const Shape& shape,
                            bool intersects) {
  if (intersects) return std::min(patterns[0].entries(), patterns[1].entries());
  std::int64_t sum = 0;
  for (const Pattern& pattern : patterns) sum += pattern.entries();
  return std::min(sum, most_entries(patterns[0].storage, shape));
}

Merge::Merge(std::vector<Pattern> patterns, const Shape& shape, bool intersects, const Room& room)
    : patterns_(std::move(patterns)),
      rows_(shape[0]),
      intersects_(intersects),
      room_(room),
      sources_(patterns_.size(), std::vector<std::int64_t>(static_cast<std::size_t>(
                                     merged_entries(patterns_, shape, intersects)))) {}

std::int64_t Merge::input_entries() const {
  return std::transform_reduce(patterns_.begin(), patterns_.end(), std::int64_t{0}, std::plus(),
                               std::mem_fn(&Pattern::entries));
}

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
  if (threads == 1 || !shares_out()) return *room_.stored = merge_part<true>(0, 1, 0);

  std::vector<std::int64_t> starts(static_cast<std::size_t>(threads) + 1);
  const auto for_each_part = [&](const auto& work) {
    parallel_for(
        threads, threads, 1,
        [&](std::int64_t part, std::int64_t end) {
          for (; part < end; ++part) work(static_cast<int>(part), starts.data() + part);
        },
        team);
  };
  for_each_part(
      [&](int part, std::int64_t* start) { start[1] = merge_part<false>(part, threads, 0); });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for_each_part(
      [&](int part, const std::int64_t* start) { merge_part<true>(part, threads, *start); });
  return *room_.stored = starts.back();
}

Range Merge::entries_of(std::size_t k, Range rows) const {
  const Pattern& pattern = patterns_[k];
  if (pattern.storage == Storage::kCsr)
    return {pattern.offsets[rows.begin], pattern.offsets[rows.end]};
  const auto from = [&](std::int64_t row) {
    return std::ranges::lower_bound(pattern.indices, row) - pattern.indices.begin();
  };
  return {from(rows.begin), from(rows.end)};
}

// Parts have near-equal numbers of entries.
std::int64_t Merge::first_row(int part, int parts) const {
  if (part == 0 || part == parts) return part == 0 ? 0 : rows_;
  const std::int64_t wanted = share(input_entries(), 1, parts, part).begin;
  Range rows{0, rows_};
  while (rows.begin < rows.end) {
    const std::int64_t middle = std::midpoint(rows.begin, rows.end);
    std::int64_t before = 0;
    for (std::size_t k = 0; k < patterns_.size(); ++k) before += entries_of(k, {0, middle}).end;
    rows = before < wanted ? Range{middle + 1, rows.end} : Range{rows.begin, middle};
  }
  return rows.begin;
}

template <bool Writes>
std::int64_t Merge::merge_part(int part, int parts, std::int64_t count) {
  const Range rows{first_row(part, parts), first_row(part + 1, parts)};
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
    return merge_two<Writes>(entries_of(0, rows), entries_of(1, rows), count);
  std::vector<Range> ranges;
  for (std::size_t k = 0; k < patterns_.size(); ++k) ranges.push_back(entries_of(k, rows));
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

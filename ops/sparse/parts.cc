#include "opbench/ops/sparse/parts.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace opbench::ops::sparse {
namespace {

std::int64_t first_row(std::span<const Pattern> patterns, std::int64_t all_rows, int part,
                       int parts) {
  if (part == 0 || part == parts) return part == 0 ? 0 : all_rows;
  const std::int64_t wanted = share(entries_of(patterns), 1, parts, part).begin;
  Range rows{0, all_rows};
  while (rows.begin < rows.end) {
    const std::int64_t middle = std::midpoint(rows.begin, rows.end);
    std::int64_t before = 0;
    for (const Pattern& pattern : patterns) before += entries_of(pattern, {0, middle}).end;
    rows = before < wanted ? Range{middle + 1, rows.end} : Range{rows.begin, middle};
  }
  return rows.begin;
}

}  // namespace

Range entries_of(const Pattern& pattern, Range rows) {
  if (pattern.storage == Storage::kCsr)
    return {pattern.offsets[rows.begin], pattern.offsets[rows.end]};
  const auto from = [&](std::int64_t row) {
    return std::ranges::lower_bound(pattern.indices, row) - pattern.indices.begin();
  };
  return {from(rows.begin), from(rows.end)};
}

std::int64_t entries_of(std::span<const Pattern> patterns) {
  return std::transform_reduce(patterns.begin(), patterns.end(), std::int64_t{0}, std::plus(),
                               std::mem_fn(&Pattern::entries));
}

std::int64_t merge_in_parts(std::span<const Pattern> patterns, std::int64_t rows, int threads,
                            int team, const MergeSteps& steps) {
  if (threads == 1) return steps.write(0, {0, rows}, 0);

  std::vector<std::int64_t> starts(static_cast<std::size_t>(threads) + 1);
  const auto for_each_part = [&](const auto& work) {
    parallel_for(
        threads, threads, 1,
        [&](std::int64_t begin, std::int64_t end) {
          for (auto part = static_cast<int>(begin); part < end; ++part) {
            const Range own{first_row(patterns, rows, part, threads),
                            first_row(patterns, rows, part + 1, threads)};
            work(part, own, starts.data() + part);
          }
        },
        team);
  };
  for_each_part(
      [&](int part, Range own, std::int64_t* start) { start[1] = steps.count(part, own); });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for_each_part(
      [&](int part, Range own, const std::int64_t* start) { steps.write(part, own, *start); });
  return starts.back();
}

}  // namespace opbench::ops::sparse

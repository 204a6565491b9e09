#pragma once

#include <functional>
#include <span>

#include "opbench/ops/cpu/parallel.h"
#include "opbench/ops/sparse/pattern.h"

// Threads share a merge of patterns by rows.
namespace opbench::ops::sparse {

Range entries_of(const Pattern& pattern, Range rows);

std::int64_t entries_of(std::span<const Pattern> patterns);

struct MergeSteps {
  // This returns how many entries the result has in these rows.
  std::function<std::int64_t(int part, Range rows)> count;
  // This writes the rows from entry `start` of the result on, and returns where they end.
  std::function<std::int64_t(int part, Range rows, std::int64_t start)> write;
};

// Gives each thread a part with a near-equal share of the patterns' entries. Several threads must
// count before they can write. Returns the number of the result's entries.
std::int64_t merge_in_parts(std::span<const Pattern> patterns, std::int64_t rows, int threads,
                            int team, const MergeSteps& steps);

}  // namespace opbench::ops::sparse

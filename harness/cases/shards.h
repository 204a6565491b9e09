#pragma once

#include <string>
#include <vector>

#include "harness/cases/expand.h"
#include "results/run.h"

// Splitting a list of cases over machines. It depends on the list alone, so shards need not talk.
namespace opbench::harness {

struct Split {
  results::Shard shard = {};
  int gpu_shards = 0;  // So many of the last take the GPU cases, and no others.
};

// "2/4". Throws InputError.
results::Shard parse_shard(const std::string& text);

// In any unit. Short calls fill a slice whatever their size; long ones are a slice each.
double expected_cost(const Axes& axes, std::size_t cases);

// One shard's groups, in the list's order; without a shard, all of them.
std::vector<Group> shard_of(const std::vector<Group>& groups, const Split& split);

// Equal for shards that are parts of one whole.
std::string plan_of(const std::vector<Group>& groups, const Split& split);

}  // namespace opbench::harness

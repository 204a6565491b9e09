#pragma once

#include <string>
#include <vector>

#include "harness/cases/group.h"

// Shards split a list of cases over machines. Only the list decides how, so they need not talk.
namespace opbench::harness {

struct Split {
  results::Shard shard = {};
  int gpu_shards = 0;  // This many of the last shards take the GPU cases, and no other cases.
};

// Reads text like "2/4". Throws InputError.
results::Shard parse_shard(const std::string& text);

// Returns a relative cost. Short calls fill a turn at any size, and a long call is a whole turn.
double expected_cost(const Parameters& params, std::size_t cases);

// Returns one shard's groups in the list's order, or all groups if the split names no shard.
std::vector<Group> shard_of(const std::vector<Group>& groups, const Split& split);

// Returns an identifier that is equal for all the shards of one list and split.
std::string plan_of(const std::vector<Group>& groups, const Split& split);

}  // namespace opbench::harness

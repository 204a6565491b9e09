#include "harness/cases/shards.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "results/uuid.h"

namespace opbench::harness {
namespace {

constexpr int kMostShards = 10'000;

}  // namespace

results::Shard parse_shard(const std::string& text) {
  const std::vector<std::string> parts = split(text, "/");
  const auto part = [&](std::size_t i) {
    return parts.size() == 2 ? parse_number<int>(parts[i]).value_or(0) : 0;
  };
  if (part(0) < 1 || part(0) > part(1) || part(1) > kMostShards) {
    throw InputError(
        fmt::format("\"{}\" is not a shard; write it like 2/4, counting from 1 up to at most {}",
                    text, kMostShards));
  }
  return {part(0), part(1)};
}

double expected_cost(const Parameters& params, std::size_t cases) {
  // A case has some twenty pauses, and an element costs about twenty nanoseconds in all its calls.
  const double idle = params.is_default("idle") ? 0 : results::idle_ns(params["idle"]);
  return static_cast<double>(cases) * (2.5e5 + static_cast<double>(params.elements()) + idle);
}

// The costliest group is placed first. Each goes to the shard with the least load so far.
std::vector<Group> shard_of(const std::vector<Group>& groups, const Split& split) {
  if (split.shard.count == 0) return groups;
  const auto cost_of = [&](std::size_t i) {
    return expected_cost(groups[i][0].params, groups[i].size());
  };
  std::vector<std::size_t> order(groups.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), cost_of);

  std::vector<double> loads(static_cast<std::size_t>(split.shard.count));
  const auto first_gpu = loads.end() - split.gpu_shards;
  std::vector<std::size_t> own;
  for (const std::size_t i : order) {
    const auto lightest = split.gpu_shards > 0 && is_on_gpu(groups[i][0].params)
                              ? std::min_element(first_gpu, loads.end())
                              : std::min_element(loads.begin(), first_gpu);
    *lightest += cost_of(i);
    if (lightest - loads.begin() + 1 == split.shard.number) own.push_back(i);
  }
  std::ranges::sort(own);
  std::vector<Group> part(own.size());
  std::ranges::transform(own, part.begin(), [&](std::size_t i) { return groups[i]; });
  return part;
}

std::string plan_of(const std::vector<Group>& groups, const Split& split) {
  std::string text = fmt::format("{} {}", split.shard.count, split.gpu_shards);
  for (const Case& c : cases_of(groups)) text += '\n' + c.name;
  return results::uuid_of_text(text);
}

}  // namespace opbench::harness

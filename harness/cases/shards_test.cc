#include "harness/cases/shards.h"

#include <set>

#include <gtest/gtest.h>

#include "results/testing/examples.h"

namespace opbench::harness {
namespace {

std::vector<Group> some_groups() {
  std::vector<Group> groups;
  for (int i = 0; i < 600; ++i) {
    const std::int64_t elements = 64 << i % 17;
    Group& group = groups.emplace_back();
    for (const char* mode : {"always", "auto", "never"}) {
      group.push_back(case_of(results::example_params(std::to_string(i), mode, elements)
                                  .with("device", i % 10 == 0 ? "cuda" : "cpu")));
    }
  }
  return groups;
}

TEST(Shards, HoldEveryGroupOnceAtAboutOneCost) {
  std::multiset<std::string> seen;
  std::set<double> costs;
  for (int number = 1; number <= 7; ++number) {
    double cost = 0;
    for (const Group& group : shard_of(some_groups(), {{number, 7}})) {
      seen.insert(group[0].params["op"]);
      cost += expected_cost(group[0].params, group.size());
    }
    costs.insert(cost);
  }
  EXPECT_EQ(seen.size(), 600U);
  EXPECT_EQ(std::set(seen.begin(), seen.end()).size(), 600U);
  EXPECT_LT(*costs.rbegin() / *costs.begin(), 1.01);
}

TEST(Shards, TheLastOnesMayTakeTheGpuCases) {
  for (int number = 1; number <= 5; ++number) {
    const std::vector<Group> groups = shard_of(some_groups(), {{number, 5}, 2});
    EXPECT_FALSE(groups.empty());
    for (const Group& group : groups) EXPECT_EQ(is_on_gpu(group[0].params), number > 3);
  }
  EXPECT_NE(plan_of(some_groups(), {{1, 5}, 2}), plan_of(some_groups(), {{1, 5}}));
  EXPECT_EQ(plan_of(some_groups(), {{1, 5}}), plan_of(some_groups(), {{2, 5}}));
}

}  // namespace
}  // namespace opbench::harness

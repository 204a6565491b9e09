#include "results/judge/region_calls.h"

#include <random>

#include <gmock/gmock.h>

namespace opbench::results {
namespace {

// A fork costs 1 µs, so two threads pay from 2 µs of work.
std::vector<CallClass> classes_of(const std::vector<double>& work, std::size_t period) {
  CallTimes parallel{{}, period};
  for (const double ns : work) parallel.ns.push_back(1000 + ns / 2);
  return classify_calls({work, period}, parallel, true);
}

TEST(RegionCalls, SmallAndLargeWorkAreToldApartByTheirPlaces) {
  const auto classes = classes_of({100, 9e4, 300, 100, 9e4, 300, 7e5, 9e4, 300}, 3);
  ASSERT_EQ(classes.size(), 2U);
  EXPECT_THAT(classes[0].marks, testing::ElementsAre(true, false, true));
  EXPECT_DOUBLE_EQ(classes[0].serial_ns, 200);
  EXPECT_DOUBLE_EQ(classes[0].share, 2.0 / 3);
  EXPECT_THAT(classes[1].marks, testing::ElementsAre(false, true, false));
  EXPECT_DOUBLE_EQ(classes[1].parallel_ns, 46e3);
}

TEST(RegionCalls, CallsThatWantOneModeOrAreAlikeStayTogether) {
  for (const auto& work : {std::vector{1e4, 1e6}, {10.0, 1000.0}, {1800.0, 2200.0}}) {
    const auto classes = classes_of(work, 2);
    ASSERT_EQ(classes.size(), 1U);
    EXPECT_TRUE(classes[0].marks.empty());
    EXPECT_FALSE(classes[0].is_mixed);
  }
}

TEST(RegionCalls, SizesInRandomOrderAreMixedThoughTheirCountIsSteady) {
  std::mt19937 random(1);
  std::vector<double> work(400);
  for (double& ns : work) ns = random() % 2 == 0 ? 100 : 1e5;
  for (const std::size_t period : {0U, 1U, 4U}) {
    const auto classes = classes_of(work, period);
    ASSERT_EQ(classes.size(), 1U);
    EXPECT_TRUE(classes[0].is_mixed);
  }
}

}  // namespace
}  // namespace opbench::results

#include "harness/process/cpus.h"

#include <gmock/gmock.h>

#include "results/testing/scratch.h"

namespace opbench::harness {
namespace {

TEST(Distrust, NamesWhatWasWrongWithTheCores) {
  EXPECT_EQ(distrust_of(2, 2, false, false), "");
  EXPECT_EQ(distrust_of(2, 1, true, false), "2 threads had 1 usable CPU");
  EXPECT_EQ(distrust_of(2, 2, true, true), "the machine was busy");
  EXPECT_EQ(distrust_of(2, 2, false, true), "the cores did not run side by side");
}

// This machine has two sockets of two cores, and numbers the two threads of a core side by side.
TEST(Cpus, ATeamFillsItsSocketsCoresBeforeOtherSocketsAndSiblings) {
  const results::Scratch root;
  for (int cpu = 0; cpu < 8; ++cpu) {
    const auto folder = root / ("cpu" + std::to_string(cpu)) / "topology";
    create_directories(folder);
    std::ofstream(folder / "thread_siblings_list") << cpu / 2 * 2 << '-' << cpu / 2 * 2 + 1;
    std::ofstream(folder / "physical_package_id") << cpu / 4;
  }
  EXPECT_THAT(in_order_of_use({0, 1, 2, 3, 4, 5, 6, 7}, 7, root.path()),
              testing::ElementsAre(7, 4, 0, 2, 5, 6, 1, 3));
  EXPECT_THAT(in_order_of_use({0, 1, 2}, 1, root / "absent"), testing::ElementsAre(1, 2, 0));
  EXPECT_THAT(separate_cores({1, 2, 3, 6, 7}, root.path()), testing::ElementsAre(1, 2, 6));
}

}  // namespace
}  // namespace opbench::harness

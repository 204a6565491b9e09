#include "results/report/diagnosis.h"

#include <gtest/gtest.h>

namespace opbench::results {
namespace {

TEST(Diagnosis, ALuckyStepBelowAMissOrAFalseAlarmDoesNotCount) {
  std::vector<ControlStep> steps{{0.01, 0, 4, 4}, {0.02, 0, 4, 3}, {0.05, 0, 4, 4}, {0.1, 0, 4, 4}};
  EXPECT_EQ(smallest_detectable(steps).value().slowdown, 0.05);
  steps[2].false_alarms = 1;
  EXPECT_EQ(smallest_detectable(steps).value().slowdown, 0.1);
  steps[3].found = 0;
  EXPECT_FALSE(smallest_detectable(steps));
}

}  // namespace
}  // namespace opbench::results

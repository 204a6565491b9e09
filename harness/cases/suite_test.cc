#include "harness/cases/suite.h"

#include <gmock/gmock.h>

namespace opbench::harness {
namespace {

TEST(Thresholds, TheLastPatternInTheFileThatMatchesHolds) {
  const Suite suite =
      parse_suite("Threshold = '5%'\n[Thresholds]\n'relu/*' = '10 %'\n'*/always' = '20%'", "s");
  EXPECT_EQ(suite.threshold, 0.05);
  EXPECT_EQ(suite.threshold_for("relu/forward/float32/8/never"), 0.1);
  EXPECT_EQ(suite.threshold_for("relu/forward/float32/8/always"), 0.2);
  EXPECT_FALSE(suite.threshold_for("add/forward/float32/8/never"));
}

TEST(Thresholds, AMistakeIsNamedWithItsLine) {
  const std::map<std::string, std::string> errors{
      {"[thresholds]\n'a/*' = 10", "s:2: a threshold is a percentage"},
      {"[thresholds]\n'a/*' = '0%'", "s:2: \"0%\" is not a percentage"},
      {"thresholds = '3%'", "s:1: start them with [thresholds]"}};
  for (const auto& error : errors) {
    EXPECT_THAT([&] { parse_suite(error.first, "s"); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(error.second)));
  }
}

}  // namespace
}  // namespace opbench::harness

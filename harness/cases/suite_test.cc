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

TEST(Thresholds, AKeyOfVeryManyPartsIsRefusedButDotsInTextAreNot) {
  std::string key = "a";
  for (int i = 0; i < 50000; ++i) key += i % 2 == 0 ? ".a" : " . '='";
  for (const std::string& text : {key + " = 1", "[" + key + "]", "x = {y = 1, " + key + " = 1}"}) {
    EXPECT_THAT(
        [&] { parse_suite("# \"\n" + text, "s"); },
        testing::ThrowsMessage<InputError>(testing::HasSubstr("s:2: a key has over 8 parts")));
  }
  const std::string dots(20, '.');
  EXPECT_EQ(parse_suite("# " + dots + "\n[thresholds]\n\"\\\"" + dots + "\" = '5%'", "s")
                .threshold_for('"' + dots),
            0.05);
}

}  // namespace
}  // namespace opbench::harness

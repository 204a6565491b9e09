#include "results/explain/location.h"

#include <gmock/gmock.h>

namespace opbench::results {
namespace {

using StackTimes = std::map<std::string, double>;

// A stack is like "run/sort", and has its nanoseconds. A function in capitals is the C library's.
Location locate(const StackTimes& before, const StackTimes& now) {
  Explanation evidence;
  for (const auto& [times, profile] :
       {std::pair(&before, &evidence.baseline), {&now, &evidence.candidate}}) {
    profile->samples = 4000;
    for (const auto& entry : *times) profile->time_ns += entry.second;
    for (const auto& [stack, ns] : *times) {
      profile->stacks[split(stack, "/")] = ns / profile->time_ns;
      for (const std::string& name : split(stack, "/"))
        profile->functions[name].is_own = name == lower(name);
    }
  }
  return locate_loss(evidence);
}

TEST(Location, TheFunctionThatGainedIsNamedAndNotTheHottest) {
  EXPECT_EQ(locate({{"run/hot", 900}, {"run/a/cold", 100}}, {{"run/hot", 900}, {"run/a/cold", 300}})
                .function,
            "cold");
}

TEST(Location, ANewCallIsNamedWithItsCallerAndNotByWhatItCalls) {
  const Location found =
      locate({{"run/fit", 100}}, {{"run/fit", 100}, {"run/fit/check/stat", 400}});
  EXPECT_EQ(found.function, "check");
  EXPECT_THAT(found.text, testing::AllOf(testing::HasSubstr("a new call of check"),
                                         testing::HasSubstr("called from fit")));
}

TEST(Location, TimeInTheCLibraryGoesToItsCaller) {
  const Location found =
      locate({{"run/unpack", 100}}, {{"run/unpack", 100}, {"run/unpack/MEMMOVE", 30}});
  EXPECT_EQ(found.function, "unpack");
  EXPECT_THAT(found.text, testing::HasSubstr("a new call of MEMMOVE"));
}

TEST(Location, AFunctionThatWasOnlyRenamedOrWrappedIsNotBlamed) {
  const StackTimes before{{"run/old", 600}, {"run/other", 400}};
  EXPECT_EQ(locate(before, {{"run/renamed", 600}, {"run/other", 600}}).function, "other");
  EXPECT_EQ(locate(before, {{"run/wrapper/old", 600}, {"run/other", 600}}).function, "other");
}

TEST(Location, RecursionAndSeveralCallersDoNotHideAFunction) {
  EXPECT_EQ(locate({{"walk/visit/walk/leaf", 10}, {"walk/visit", 90}},
                   {{"walk/visit/walk/leaf", 110}, {"walk/visit", 90}})
                .function,
            "leaf");
  EXPECT_EQ(locate({{"run/a/f", 9}, {"run/b/f", 9}, {"run/c/f", 9}, {"run", 90}},
                   {{"run/a/f", 30}, {"run/b/f", 30}, {"run/c/f", 30}, {"run", 90}})
                .function,
            "f");
}

TEST(Location, AWrapperWithAllOfTheLossComesBeforeACallerWithHalf) {
  EXPECT_EQ(locate({{"run/ring/make", 50}, {"run/make", 50}}, {{"run/ring/check/make", 50},
                                                               {"run/ring/check", 220},
                                                               {"run/check/make", 50},
                                                               {"run/check", 180}})
                .function,
            "check");
}

TEST(Location, SharesThatHaveNotMovedBlameNoPart) {
  EXPECT_EQ(locate({{"run/a", 600}, {"run/b", 400}}, {{"run/a", 660}, {"run/b", 440}}).function,
            "run");
}

}  // namespace
}  // namespace opbench::results

#include "results/judge/advice.h"

#include <gmock/gmock.h>

#include "results/testing/examples.h"

namespace opbench::results {
namespace {

// An element takes 1 ns and a fork 2 µs, so two threads pay from 4,000 elements.
Values advice_for(const std::vector<std::pair<std::string, double>>& cases) {
  std::vector<Decision> decisions;
  for (const auto& [name, size] : cases) {
    Region region = example_region("scale", size < 2500 ? Ruling::kWrong : Ruling::kRight);
    region.never_ns = size;
    region.auto_ns = 2000 + size / 2;
    region.lost_ns = region.calls * (region.auto_ns - size);
    decisions.push_back({.name = name, .params = {}, .regions = {region}});
  }
  advise_by_size(decisions);
  advise_by_size(decisions);
  Values advice;
  for (const Decision& decision : decisions) advice.push_back(decision.regions[0].advice);
  return advice;
}

TEST(Advice, AFamilyOfSizesBracketsTheThreshold) {
  EXPECT_THAT(
      advice_for({{"f/7/n:1024", 1024}, {"f/7/n:4096", 4096}, {"f/7/n:8192", 8192}}),
      testing::ElementsAre(
          "use `if (n > K)`, with K between 3,500 and 5,000; serial below about 3 µs of work", "",
          ""));
}

TEST(Advice, WithoutACrossoverItGivesOneBound) {
  EXPECT_THAT(advice_for({{"f/64", 64}, {"f/512", 512}}),
              testing::Each(testing::HasSubstr("K of 512 or more")));
}

TEST(Advice, CasesThatDifferInMoreThanASizeAreNoFamily) {
  EXPECT_EQ(advice_for({{"f/64", 64}, {"g/8192", 8192}, {"f/8192/2", 8192}})[0],
            "serial below about 3 µs of work");
}

}  // namespace
}  // namespace opbench::results

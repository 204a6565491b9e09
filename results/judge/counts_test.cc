#include "results/judge/counts.h"

#include <gtest/gtest.h>

namespace opbench::results {
namespace {

// The lists repeat for as long as the judge asks for more. Returns the verdict and the processes.
std::pair<Verdict, std::size_t> judge_lists(const std::string& metric,
                                            const std::vector<double>& before,
                                            const std::vector<double>& now, int threads_now = 1) {
  const Parameters params{{"op", "a"}, {"mode", "auto"}, {"metric", metric}};
  for (std::vector<Trial> trials;;) {
    const Comparison found = judge_counts(trials, params, 0.03);
    if (!found.pending) return {found.verdict, trials.size()};
    const std::size_t i = trials.size();
    trials.push_back({.candidate = {threads_now, {now[i % now.size()]}},
                      .baseline = {1, {before[i % before.size()]}}});
  }
}

using Judged = std::pair<Verdict, std::size_t>;

TEST(Counts, OneProcessSettlesEqualCounts) {
  EXPECT_EQ(judge_lists("allocations", {0}, {0}), Judged(Verdict::kSame, 1));
  EXPECT_EQ(judge_lists("instructions", {1000}, {1020}), Judged(Verdict::kSame, 1));
}

TEST(Counts, OneMoreAllocationIsSlowerHoweverManyThereWere) {
  EXPECT_EQ(judge_lists("allocations", {0}, {1}), Judged(Verdict::kSlower, 5));
  EXPECT_EQ(judge_lists("allocations", {1000}, {1001}), Judged(Verdict::kSlower, 5));
  EXPECT_EQ(judge_lists("allocations", {3}, {0}), Judged(Verdict::kFaster, 5));
  EXPECT_EQ(judge_lists("peak_memory", {0}, {64}), Judged(Verdict::kSlower, 5));
}

TEST(Counts, CountsThatVaryNeedMoreProcessesAndMustNotOverlap) {
  EXPECT_EQ(judge_lists("instructions", {1000, 1100}, {1300, 1400}), Judged(Verdict::kSlower, 10));
  EXPECT_EQ(judge_lists("instructions", {1000, 1000, 1400}, {1300, 1400}).first,
            Verdict::kInconclusive);
  EXPECT_EQ(judge_lists("allocations", {2}, {9, 2, 2}), Judged(Verdict::kSame, 3));
}

TEST(Counts, AutosOtherTeamIsNoSlowdownAndNoPass) {
  EXPECT_EQ(judge_lists("instructions", {500}, {760}, 2).first, Verdict::kInconclusive);
  EXPECT_EQ(judge_lists("instructions", {50000}, {50260}, 2).first, Verdict::kSame);
}

TEST(Counts, ARatioIsFiniteFromAndToNone) {
  EXPECT_EQ(ratio_of_counts(3, 2), 1.5);
  EXPECT_EQ(ratio_of_counts(1, 0), 2);
  EXPECT_EQ(ratio_of_counts(0, 3), 0.25);
}

}  // namespace
}  // namespace opbench::results

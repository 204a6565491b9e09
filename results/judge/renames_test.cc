#include "results/judge/renames.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace opbench::results {
namespace {

// A guess ends in a question mark.
Values renames_among(const std::vector<Case>& gone, const std::vector<Case>& added) {
  Values lines;
  for (const auto& [from, to, is_guessed] : find_renames(gone, added))
    lines.push_back(from.name + " > " + to.name + (is_guessed ? "?" : ""));
  return lines;
}

Values renamed_benchmarks(const Values& gone, const Values& added) {
  const auto named = [](const Values& names) {
    std::vector<Case> cases;
    for (const std::string& name : names) cases.push_back({name});
    return cases;
  };
  return renames_among(named(gone), named(added));
}

TEST(Renames, AnAlikeNameWinsAmongOthers) {
  for (const std::string name : {"BM_SortInts", "sort-ints", "bench_sort_ints", "BM_sort_int",
                                 "BM_srot_ints", "BM_std_sort_ints", "BM_sort_ints_v2"}) {
    EXPECT_EQ(renamed_benchmarks({"BM_sort_ints/8", "BM_hash/8", "BM_copy/8"},
                                 {"BM_parse/8", name + "/8"}),
              Values{"BM_sort_ints/8 > " + name + "/8"});
  }
  EXPECT_EQ(renamed_benchmarks({"BM_sort"}, {"BM_sort_large", "BM_Sort"}),
            Values{"BM_sort > BM_Sort"});
}

TEST(Renames, TheOnlyFamilyWithTheseArgumentsIsAGuess) {
  EXPECT_EQ(renamed_benchmarks({"BM_sort/8", "BM_sort/16", "BM_hash/8"},
                               {"BM_order/16", "BM_order/8", "BM_new/4"}),
            (Values{"BM_sort/16 > BM_order/16?", "BM_sort/8 > BM_order/8?"}));
  EXPECT_EQ(renamed_benchmarks({"old_sort", "old_find"}, {"new_find", "new_sort"}),
            (Values{"old_find > new_find?", "old_sort > new_sort?"}));
}

TEST(Renames, NamesOfOtherWorkAreNotAlike) {
  for (const auto& [from, to] : std::vector<std::pair<std::string, std::string>>{
           {"relu", "gelu"}, {"log", "log2"}, {"BM_encode", "BM_decode"}, {"copy_u8", "copy_u4"}})
    EXPECT_EQ(renamed_benchmarks({from}, {to}), Values{fmt::format("{} > {}?", from, to)});
}

TEST(Renames, ATieIsNoMatch) {
  EXPECT_EQ(renamed_benchmarks({"BM_sort"}, {"BM_sort_small", "BM_sort_large"}), Values{});
  EXPECT_EQ(renamed_benchmarks({"BM_sort_small", "BM_sort_large"}, {"BM_sort"}), Values{});
  EXPECT_EQ(renamed_benchmarks({"BM_sort", "BM_hash"}, {"BM_order"}), Values{});
}

TEST(Renames, ChangedArgumentsAreNoRename) {
  EXPECT_EQ(renamed_benchmarks({"BM_sort/8"}, {"BM_sort/16", "BM_other/8"}), Values{});
  EXPECT_EQ(renamed_benchmarks({"BM_sort/8"}, {"BM_sort/8/threads:2"}), Values{});
  EXPECT_EQ(renamed_benchmarks({"BM_sort/8", "BM_sort/9"}, {"BM_Sort/8", "BM_Sort/16"}),
            Values{"BM_sort/8 > BM_Sort/8"});
}

TEST(Renames, ASettingOfGoogleBenchmarkIsNoArgument) {
  EXPECT_EQ(renamed_benchmarks({"BM_a/8/threads:2"}, {"BM_a/8/min_time:0.100/real_time/threads:2"}),
            Values{"BM_a/8/threads:2 > BM_a/8/min_time:0.100/real_time/threads:2"});
  EXPECT_EQ(renamed_benchmarks({"BM_a", "BM_a/real_time", "BM_a #2"},
                               {"BM_A/real_time", "BM_A", "BM_A #2"}),
            (Values{"BM_a/real_time > BM_A/real_time", "BM_a > BM_A", "BM_a #2 > BM_A #2"}));
}

TEST(Renames, ACaseKeepsItsAxesAndItsMetric) {
  const auto of = [](const char* op, const char* shape) {
    return case_of({{"op", op}, {"shape", shape}});
  };
  EXPECT_EQ(renames_among({of("soft_max", "8"), of("soft_max", "9")},
                          {of("softmax", "8"), with_metric(of("softmax", "9"), "allocations")}),
            Values{"soft_max/8 > softmax/8"});
  EXPECT_EQ(renames_among({with_metric({"BM_a"}, "allocations")},
                          {{"BM_A"}, with_metric({"BM_A"}, "allocations")}),
            Values{"BM_a/metric=allocations > BM_A/metric=allocations"});
}

// Comparing every pair of these would take hours.
TEST(Renames, AHundredThousandFamiliesAreMatched) {
  std::vector<Case> gone;
  std::vector<Case> added;
  for (int i = 0; i < 50'000; ++i) {
    gone.push_back({"BM_sort_" + std::to_string(i)});
    added.push_back({"BM_std_sort_" + std::to_string(i)});
  }
  const std::vector<Rename> renames = find_renames(gone, added);
  ASSERT_EQ(renames.size(), gone.size());
  EXPECT_EQ(renames.back().from.name, gone.back().name);
}

}  // namespace
}  // namespace opbench::results

#include "opbench/ops/cpu/parallel.h"

#include <atomic>

#include <gtest/gtest.h>

namespace opbench::ops {
namespace {

constexpr std::int64_t k2To31 = std::int64_t{1} << 31;

TEST(Share, CoversEveryElementOnceAndEvenly) {
  for (const std::int64_t count : {std::int64_t{0}, std::int64_t{1}, std::int64_t{65}, k2To31 - 2,
                                   k2To31 - 1, k2To31, k2To31 + 1, k2To31 + 2, 2 * k2To31 + 1}) {
    for (const int parts : {1, 2, 3, 7, 16, 1024}) {
      std::int64_t next = 0;
      for (int part = 0; part < parts; ++part) {
        const Range range = share(count, kGrain, parts, part);
        ASSERT_EQ(range.begin, next);
        ASSERT_TRUE(range.begin % kGrain == 0 || range.begin == count);
        ASSERT_LE(std::abs(range.end - range.begin - count / parts), 2 * kGrain);
        next = range.end;
      }
      ASSERT_EQ(next, count);
    }
  }
}

TEST(ParallelFor, HandsOutRangesPastThirtyTwoBits) {
  std::atomic<std::int64_t> covered = 0;
  parallel_for(3, 2 * k2To31 + 1, kGrain,
               [&](std::int64_t begin, std::int64_t end) { covered += end - begin; });
  EXPECT_EQ(covered, 2 * k2To31 + 1);
}

TEST(ParallelFor, TheRestOfALargerTeamOnlyWaits) {
  std::atomic<int> runs = 0;
  std::atomic<std::int64_t> covered = 0;
  parallel_for(
      2, 1000, kGrain,
      [&](std::int64_t begin, std::int64_t end) {
        EXPECT_EQ(omp_get_num_threads(), std::min(5, omp_get_thread_limit()));
        ++runs;
        covered += end - begin;
      },
      5);
  EXPECT_EQ(runs, 2);
  EXPECT_EQ(covered, 1000);
}

}  // namespace
}  // namespace opbench::ops

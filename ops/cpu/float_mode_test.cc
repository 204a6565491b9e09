#include "opbench/ops/cpu/float_mode.h"

#include <cfenv>

#include <gmock/gmock.h>

#include "opbench/ops/ops.h"

namespace opbench::ops {
namespace {

class FloatModeOfWorkers : public testing::TestWithParam<Backend> {
 protected:
  void TearDown() override { exchange_float_mode(first_); }

  // There are enough elements for oneDNN to share them out.
  std::vector<float> sums(float a, float b) const {
    const std::vector<float> left(1 << 18, a);
    const std::vector<float> right(left.size(), b);
    std::vector<float> result(left.size());
    forward(engine_, "add", {view(left), view(right)}, {view(result)});
    return result;
  }

  FloatMode first_ = float_mode();
  Engine engine_{{.mode = Mode::kAlways, .threads = 2, .backend = GetParam()}};
};

TEST_P(FloatModeOfWorkers, FollowsTheCallersRoundingThereAndBack) {
  EXPECT_THAT(sums(1, 0x1p-30F), testing::Each(1));
  std::fesetround(FE_UPWARD);
  EXPECT_THAT(sums(1, 0x1p-30F), testing::Each(1 + 0x1p-23F));
  std::fesetround(FE_TONEAREST);
  EXPECT_THAT(sums(1, 0x1p-30F), testing::Each(1));
}

TEST_P(FloatModeOfWorkers, IsRestoredForTheCallersOwnRegions) {
  sums(1, 1);
  std::fesetround(FE_UPWARD);
  sums(1, 1);
  std::fesetround(FE_TONEAREST);
#pragma omp parallel num_threads(2)
  EXPECT_EQ(float_mode(), first_);
}

#ifdef __x86_64__
TEST_P(FloatModeOfWorkers, FollowsFlushToZero) {
  EXPECT_THAT(sums(0x1p-140F, 0), testing::Each(0x1p-140F));
  exchange_float_mode(FloatMode{static_cast<std::uint64_t>(first_) | 0x8040});
  const std::vector<float> flushed = sums(0x1p-140F, 0);
  exchange_float_mode(first_);
  EXPECT_THAT(flushed, testing::Each(0));
}
#endif

INSTANTIATE_TEST_SUITE_P(Native, FloatModeOfWorkers, testing::Values(Backend::kNative));
INSTANTIATE_TEST_SUITE_P(OneDnn, FloatModeOfWorkers, testing::Values(Backend::kOneDnn));

}  // namespace
}  // namespace opbench::ops

#include "opbench/ops/tuner.h"

#include <gtest/gtest.h>

#include "opbench/ops/ops.h"

namespace opbench::ops {
namespace {

// A machine on which a fork costs 1,000 ns and an element 0.5 ns.
class ScriptedTuner : public testing::Test {
 protected:
  int threads(Mode mode, int team, std::int64_t length, const char* op = "relu") {
    Tensor x(DType::kFloat32, {length});
    const std::array<ConstView, 1> inputs{x};
    const std::array<Output, 1> outputs{x};
    return plan(Engine({mode, team}, tuner), find_operator(op), {Pass::kForward, inputs, outputs})
        .threads();
  }

  int forks = 0;
  int kernels = 0;
  std::shared_ptr<Tuner> tuner = std::make_shared<Tuner>(Probes{
      [this](int) { return ++forks, 1000.0; }, [this](const Runner&) { return ++kernels, 0.5; }});
};

TEST_F(ScriptedTuner, AlwaysAndNeverMeasureNothing) {
  EXPECT_EQ(threads(Mode::kAlways, 4, 8), 4);
  EXPECT_EQ(threads(Mode::kNever, 4, 100'000), 1);
  EXPECT_EQ(forks + kernels, 0);
}

#if OPBENCH_TUNING
TEST_F(ScriptedTuner, GoesParallelWhereTheSavingExceedsTheOverhead) {
  EXPECT_EQ(threads(Mode::kAuto, 2, 4000), 1);
  EXPECT_EQ(threads(Mode::kAuto, 2, 4001), 2);
  EXPECT_EQ(threads(Mode::kAuto, 4, 2666), 1);
  EXPECT_EQ(threads(Mode::kAuto, 4, 2667), 4);
}

TEST_F(ScriptedTuner, MeasuresEachCostOnceAndNotForTinyTensors) {
  EXPECT_EQ(threads(Mode::kAuto, 2, 8), 1);
  EXPECT_EQ(forks + kernels, 0);
  for (const char* op : {"relu", "sqrt", "relu"}) threads(Mode::kAuto, 2, 1000, op);
  EXPECT_EQ(forks, 1);
  EXPECT_EQ(kernels, 2);
}
#else
TEST_F(ScriptedTuner, WithoutTuningAutoMeansAlways) {
  EXPECT_EQ(threads(Mode::kAuto, 2, 1000), 2);
  EXPECT_EQ(forks + kernels, 0);
}
#endif

TEST_F(ScriptedTuner, StaysSerialInsideAnotherParallelRegion) {
  int most = 0;
#pragma omp parallel num_threads(2) reduction(max : most)
  most = threads(Mode::kAlways, 2, 100'000);
  EXPECT_EQ(most, 1);
}

}  // namespace
}  // namespace opbench::ops

#include "opbench/ops/tuner.h"

#include <thread>

#include <gtest/gtest.h>

#include "opbench/ops/ops.h"

namespace opbench::ops {
namespace {

// On this scripted machine a fork costs 1,000 ns, an element 0.5 ns, and a scalar call 4 ns.
class ScriptedTuner : public testing::Test {
 protected:
  int threads(const Settings& settings, std::int64_t length, const char* op = "relu",
              DType dtype = DType::kFloat32) {
    Tensor x(dtype, {length});
    Tensor y(dtype, {length});
    const std::array<ConstView, 1> inputs{x};
    const std::array<Output, 1> outputs{y};
    return plan(Engine(settings, tuner), find_operator(op), {Pass::kForward, inputs, outputs})
        .threads();
  }

  int forks = 0;
  int kernels = 0;
  double fork_ns = 1000;
  double now_ns = 1;
  Probes probes{.fork_join_ns = [this](int) { return ++forks, fork_ns; },
                .element_ns = [this](const Runner&) { return ++kernels, 0.5; },
                .idle_fork_join_ns = [](int) { return 580.0; },
                .scalar_element_ns = [](const Runner&) { return 4.0; },
                .now_ns = [this] { return now_ns; }};
  std::shared_ptr<Tuner> tuner = std::make_shared<Tuner>(probes);
};

TEST_F(ScriptedTuner, NothingIsMeasuredUnlessAutoTunes) {
  EXPECT_EQ(threads({Mode::kAlways, 4}, 8), 4);
  EXPECT_EQ(threads({Mode::kNever, 4}, 100'000), 1);
  EXPECT_EQ(threads({.threads = 4, .tuning = false}, 1000), 4);
  EXPECT_EQ(forks + kernels, 0);
}

#if OPBENCH_TUNING
TEST_F(ScriptedTuner, GoesParallelWhereTheSavingExceedsTheOverhead) {
  EXPECT_EQ(threads({.threads = 2}, 4000), 1);
  EXPECT_EQ(threads({.threads = 2}, 4001), 2);
  EXPECT_EQ(threads({.threads = 2, .weight_scale = 2}, 2001), 2);
}

TEST_F(ScriptedTuner, UsesPartOfALargeTeamForLittleWork) {
  EXPECT_EQ(threads({.threads = 16}, 1000), 1);
  EXPECT_EQ(threads({.threads = 16}, 3000), 7);
  EXPECT_EQ(threads({.threads = 16}, 30'000), 16);
}

TEST_F(ScriptedTuner, MeasuresEachCostOnceAndOnlyWhenItMatters) {
  EXPECT_EQ(threads({.threads = 2}, 64), 1);
  EXPECT_EQ(forks + kernels, 0);
  EXPECT_EQ(threads({.threads = 2}, 784), 1);
  EXPECT_EQ(forks, 0);
  for (const char* op : {"relu", "sqrt", "relu"}) threads({.threads = 2}, 1000, op);
  EXPECT_EQ(forks, 1);
  EXPECT_EQ(kernels, 2);
}

TEST_F(ScriptedTuner, AForkTimedOnABusyMachineIsTimedAgainLaterAndNeverStored) {
  fork_ns = 4e6;
  EXPECT_EQ(threads({.threads = 2}, 10'000), 1);
  EXPECT_TRUE(tuner->profile().forks.empty());
  fork_ns = 1000;
  EXPECT_EQ(threads({.threads = 2}, 10'000), 1);
  now_ns += 2e9;
  EXPECT_EQ(threads({.threads = 2}, 10'000), 2);
  EXPECT_EQ(forks, 2);
}

TEST_F(ScriptedTuner, OtherPoliciesKeepTheirOwnRules) {
  const Settings linear{.threads = 4, .policy = parse_policy("linear")};
  EXPECT_EQ(threads(linear, 333), 1);
  EXPECT_EQ(threads(linear, 334), 4);
  const Settings grain{.threads = 4, .policy = parse_policy("grain:32768")};
  EXPECT_EQ(threads(grain, 32768), 1);
  EXPECT_EQ(threads(grain, 32769), 2);
  EXPECT_EQ(threads(grain, 1 << 20), 4);
  EXPECT_EQ(kernels, 0);
}

TEST_F(ScriptedTuner, ADtypeCanHaveAModeOfItsOwn) {
  const Settings settings{
      .threads = 2, .modes = {{DType::kInt8, Mode::kNever}, {DType::kFloat64, Mode::kAlways}}};
  EXPECT_EQ(threads(settings, 100'000, "relu", DType::kInt8), 1);
  EXPECT_EQ(threads(settings, 100, "relu", DType::kFloat64), 2);
  EXPECT_EQ(forks + kernels, 0);
  EXPECT_EQ(threads(settings, 10'000), 2);
}

TEST_F(ScriptedTuner, AProfileStandsInForMeasuring) {
  threads({.threads = 2}, 10'000);
  Profile profile = parse_profile(to_text(tuner->profile()));
  EXPECT_EQ(profile.kernels, (std::map<std::string, double>{{"relu/forward/float32", 0.5}}));
  profile.kernels["relu/forward/float32"] = 5;
  tuner = std::make_shared<Tuner>(profile, probes);
  forks = kernels = 0;
  EXPECT_EQ(threads({.threads = 2}, 401), 2);
  EXPECT_EQ(forks + kernels, 0);
}

TEST_F(ScriptedTuner, ATaskWithAFormIsTimedWholeOnceForEachSize) {
  Tensor x(DType::kFloat32, {1000});
  const std::array<Output, 1> outputs{x};
  const Plan arange =
      plan(Engine({Mode::kNever}), find_operator("arange"), {Pass::kForward, {}, outputs});
  int twins = 0;
  const std::function<double()> twin = [&] { return ++twins, 9000.0; };
  EXPECT_EQ(tuner->choose(arange.workload(), 2), 1);
  for (int i = 0; i < 2; ++i) EXPECT_EQ(tuner->choose(arange.workload(), 2, {.twin = &twin}), 2);
  EXPECT_EQ(twins, 1);
}

TEST_F(ScriptedTuner, ManyThreadsShareOneMeasurementOfEachKernel) {
  {
    std::array<std::jthread, 8> callers;
    for (std::jthread& caller : callers) {
      caller = std::jthread([&] {
        for (const char* op : {"relu", "sqrt", "exp", "tanh", "abs"})
          EXPECT_EQ(threads({.threads = 2}, 5000, op), 2);
      });
    }
  }
  EXPECT_EQ(forks, 1);
  EXPECT_EQ(kernels, 5);
}
#else
TEST_F(ScriptedTuner, WithoutTuningAutoMeansAlways) {
  EXPECT_EQ(threads({.threads = 2, .tuning = true}, 1000), 2);
  EXPECT_EQ(forks + kernels, 0);
}
#endif

TEST_F(ScriptedTuner, StaysSerialInsideAnotherParallelRegion) {
  int most = 0;
#pragma omp parallel num_threads(2) reduction(max : most)
  most = threads({Mode::kAlways, 2}, 100'000);
  EXPECT_EQ(most, 1);
}

}  // namespace
}  // namespace opbench::ops

#include "harness/timing/sampler.h"

#include <chrono>
#include <cmath>
#include <random>
#include <thread>
#include <utility>

#include <gtest/gtest.h>

#include "results/judge/estimate.h"

namespace opbench::harness {
namespace {

// Time passes only when an arm is called.
class ScriptedSampler : public testing::Test {
 protected:
  Arm arm(double ns, int threads = 1) {
    return {[this, ns](std::int64_t iterations) {
              now += static_cast<double>(iterations) * ns * speed();
            },
            threads};
  }

  std::vector<results::Trial> run(const std::vector<ModePair>& pairs, const Drift& drift = {}) {
    return sample(
        pairs, drift, {.seed = 5}, [this] { return now; }, [this] { return waited; });
  }

  // Every so often a team waits 3 ms for a core.
  Arm disturbed(double ns, int calls_apart) {
    return {[this, ns, calls_apart](std::int64_t iterations) {
              const double wait = ++team_calls % calls_apart == 0 ? 3e6 : 0;
              waited += wait;
              now += static_cast<double>(iterations) * ns + wait;
            },
            2};
  }

  static results::Interval ratio(const results::Trial& trial) {
    return results::paired_ratio(trial.candidate.values, trial.baseline.values);
  }

  double now = 0;
  double waited = 0;
  int team_calls = 0;
  std::function<double()> speed = [] { return 1.0; };
};

TEST_F(ScriptedSampler, SpendsFewRoundsOfShortSlicesOnAClearCase) {
  const results::Trial trial = run({{"never", arm(50), arm(50)}})[0];
  EXPECT_EQ(trial.iterations, 2000);
  ASSERT_EQ(trial.candidate.values.size(), 6U);
  EXPECT_NEAR(trial.candidate.values[0], 50, 1e-9);
}

TEST_F(ScriptedSampler, PairsCancelAMachineThatDrifts) {
  speed = [this] { return 1.5 + 0.5 * std::sin(now / 3e6); };
  EXPECT_NEAR(ratio(run({{"never", arm(110), arm(100)}})[0]).estimate, 1.1, 0.02);
}

TEST_F(ScriptedSampler, AThrottledSliceTakesItsPairWithIt) {
  int slices = 0;
  const auto on_gpu = [&](double ns) {
    return Arm{.run = [](std::int64_t /*iterations*/) {},
               .time_ns =
                   [&slices, ns](std::int64_t n, const auto& /*restore*/) {
                     return static_cast<double>(n) * (slices % 5 == 4 ? 9 * ns : ns);
                   },
               .was_throttled = [&] { return slices++ % 5 == 4; }};
  };
  const results::Trial trial = run({{"auto", on_gpu(3000), on_gpu(2000)}})[0];
  ASSERT_GE(trial.candidate.values.size(), results::kMinPairs);
  for (const double ns : trial.candidate.values) EXPECT_NEAR(ns, 3000, 1e-6);
  EXPECT_EQ(trial.baseline.values.size(), trial.candidate.values.size());
  EXPECT_NEAR(ratio(trial).high, 1.5, 1e-9);
}

TEST_F(ScriptedSampler, NoiseEarnsMoreRoundsUpToALimit) {
  speed = [random = std::mt19937_64(1)]() mutable {
    return 1 + static_cast<double>(random() % 100) / 100;
  };
  EXPECT_EQ(run({{"never", arm(100), arm(100)}})[0].candidate.values.size(), 40U);
  EXPECT_EQ(run({{"never", arm(1e8), arm(1e8)}})[0].candidate.values.size(), 6U);
}

TEST_F(ScriptedSampler, WhatASwitchOfBuildCostsIsNotTimed) {
  int last = 0;
  const auto cold = [&](int id) {
    return Arm{[&, id](std::int64_t n) {
      now += 1000.0 * static_cast<double>(n) + (std::exchange(last, id) == id ? 0 : 5e4);
    }};
  };
  const results::Trial trial = run({{"never", cold(1), cold(2)}})[0];
  for (const double ns : trial.candidate.values) EXPECT_NEAR(ns, 1000, 1e-6);
}

TEST_F(ScriptedSampler, AnInterruptInEverySliceIsNotTimed) {
  speed = [calls = 0]() mutable { return ++calls % 6 == 0 ? 3.0 : 1.0; };
  const auto trials = run({{"never", arm(100)}});
  for (const double ns : trials[0].candidate.values) EXPECT_NEAR(ns, 100, 1e-6);
}

TEST_F(ScriptedSampler, ANoisyModeDoesNotHoldUpAClearOne) {
  std::mt19937_64 random(1);
  const Arm noisy{[&](std::int64_t n) {
    now += static_cast<double>(n) * static_cast<double>(100 + random() % 200);
  }};
  const auto trials = run({{"always", noisy, noisy}, {"never", arm(100), arm(100)}});
  EXPECT_EQ(trials[0].candidate.values.size(), 40U);
  EXPECT_EQ(trials[1].candidate.values.size(), 6U);
}

TEST_F(ScriptedSampler, ModesAreInterleavedRoundByRound) {
  const auto trials = run({{"always", arm(2000, 2)}, {"auto", arm(40)}, {"never", arm(40)}});
  EXPECT_EQ(trials[0].iterations, 50);
  EXPECT_EQ(trials[0].candidate.threads, 2);
  EXPECT_EQ(trials[0].candidate.values.size(), trials[2].candidate.values.size());
  EXPECT_TRUE(trials[1].baseline.values.empty());
}

TEST_F(ScriptedSampler, AClearPairStopsWhileTheDecisionGoesOn) {
  std::mt19937_64 random(1);
  const Arm noisy{[&](std::int64_t n) {
                    now += static_cast<double>(n) * static_cast<double>(50 + random() % 300);
                  },
                  2};
  const auto trials = run({{"always", noisy}, {"auto", arm(245)}, {"never", arm(245), arm(245)}});
  EXPECT_GT(trials[2].candidate.values.size(), 6U);
  EXPECT_EQ(trials[2].baseline.values.size(), 6U);
}

TEST_F(ScriptedSampler, QuietRoundsOnABusyMachineClearAuto) {
  const Arm team = disturbed(1e5, 9);
  const auto trials = run({{"always", team}, {"auto", team}, {"never", arm(2e5)}});
  EXPECT_EQ(trials[1].distrust, "");
  EXPECT_GE(trials[1].candidate.values.size(), 6U);
  EXPECT_EQ(trials[1].candidate.values.size(), trials[2].candidate.values.size());
  EXPECT_NEAR(std::ranges::max(trials[1].candidate.values), 1e5, 1e-3);
}

TEST_F(ScriptedSampler, QuietRoundsOnABusyMachineDoNotConvictAuto) {
  const auto trials = run({{"always", disturbed(1e5, 5)}, {"auto", arm(2e5)}, {"never", arm(2e5)}});
  EXPECT_EQ(trials[1].distrust, results::kBusyMachine);
}

TEST_F(ScriptedSampler, AMachineWithoutQuietRoundsEarnsNoMoreOfThem) {
  const results::Trial trial = run({{"always", disturbed(1e5, 1)}})[0];
  EXPECT_EQ(trial.distrust, results::kBusyMachine);
  EXPECT_EQ(trial.candidate.values.size(), 6U);
}

TEST_F(ScriptedSampler, TheThreadsAreThoseOfMostSlices) {
  Arm changeable = arm(100, 1);
  changeable.threads_used = [slices = 0]() mutable { return ++slices == 6 ? 1 : 2; };
  EXPECT_EQ(run({{"auto", changeable}})[0].candidate.threads, 2);
}

TEST_F(ScriptedSampler, DriftingValuesAreRestoredInTimeAndOffTheClock) {
  std::int64_t calls = 0;
  std::int64_t most = 0;
  const Arm drifting{[&](std::int64_t n) {
    most = std::max(most, calls += n);
    now += 100.0 * static_cast<double>(n);
  }};
  const Drift drift{[&] {
                      calls = 0;
                      now += 1e4;
                    },
                    [](std::int64_t) { return 8; }};
  EXPECT_NEAR(run({{"never", drifting}}, drift)[0].candidate.values[0], 100, 1e-9);
  EXPECT_EQ(most, 8);
}

TEST_F(ScriptedSampler, APauseIsUntimedAndFillsTheSlice) {
  int pauses = 0;
  Drift drift = one_call_after([&] { ++pauses, now += 1e7; });
  drift.pause_ns = 1e7;
  const Arm quick{[&](std::int64_t n) { now += 50.0 * static_cast<double>(n); }};
  const results::Trial trial = run({{"never", quick}}, drift)[0];
  EXPECT_EQ(trial.iterations, 1);
  EXPECT_NEAR(trial.candidate.values[0], 50, 1e-6);
  EXPECT_LT(pauses, 12);
}

TEST_F(ScriptedSampler, TheCallAfterARestoreIsNeverTimed) {
  bool restored = false;
  const Arm team{[&](std::int64_t n) {
                   now += 5e3 * static_cast<double>(n) + (std::exchange(restored, false) ? 2e3 : 0);
                 },
                 2};
  const Drift drift{[&] { restored = true; }, [](std::int64_t wanted) { return wanted; }};
  EXPECT_NEAR(run({{"always", team}}, drift)[0].candidate.values[0], 5e3, 1e-6);
}

TEST(Sampler, GoogleBenchmarkTimesLongCallsAndPassesOnTheirErrors) {
  int calls_left = 100;
  const Arm sleeper{[&](std::int64_t n) {
    if (--calls_left < 0) throw std::runtime_error("it broke");
    std::this_thread::sleep_for(std::chrono::milliseconds(n));
  }};
  const std::vector<double> times = sample({{"never", sleeper}}, {}, {})[0].candidate.values;
  ASSERT_EQ(times.size(), results::kMinPairs);
  EXPECT_GE(std::ranges::min(times), 1e6);
  calls_left = 4;
  EXPECT_THROW(sample({{"never", sleeper}}, {}, {}), std::runtime_error);
}

}  // namespace
}  // namespace opbench::harness

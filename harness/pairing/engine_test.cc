#include "harness/pairing/engine.h"

#include <cmath>
#include <random>
#include <utility>

#include <gtest/gtest.h>

#include "harness/pairing/local_arm.h"
#include "results/judge/steadiness.h"

namespace opbench::harness {
namespace {

// Time passes only when a routine is called.
class ScriptedEngine : public testing::Test {
 protected:
  struct Mode {
    std::string name;
    Routine candidate;
    Routine baseline = {};
  };

  Routine routine(std::function<void(std::int64_t)> calls, int threads = 1) {
    return {.run = std::move(calls),
            .threads_used = [threads] { return threads; },
            .waited_ns = [this](bool /*all*/) { return waited; }};
  }

  Routine arm(double ns, int threads = 1) {
    return routine(
        [this, ns](std::int64_t calls) { now += static_cast<double>(calls) * ns * speed(); },
        threads);
  }

  std::vector<results::Outcome> outcomes_of(const std::vector<Mode>& modes, Drift drift = {}) {
    const Clock clock = [this] { return now; };
    std::vector<ArmPair> pairs;
    for (const auto& [name, candidate, baseline] : modes) {
      pairs.push_back(
          {item, name, std::make_unique<LocalArm>(candidate, drift, clock),
           baseline.run ? std::make_unique<LocalArm>(baseline, drift, clock) : nullptr});
    }
    return time_pairs(pairs, {.seed = 5}, clock);
  }

  std::vector<results::Trial> run(const std::vector<Mode>& modes, const Drift& drift = {}) {
    std::vector<results::Trial> trials;
    for (const results::Outcome& outcome : outcomes_of(modes, drift))
      trials.push_back(outcome.trial);
    return trials;
  }

  // Every so often its threads wait 3 ms for a core.
  Routine disturbed(double ns, int calls_apart, int threads = 2) {
    return routine(
        [this, ns, calls_apart](std::int64_t calls) {
          const double wait = ++team_calls % calls_apart == 0 ? 3e6 : 0;
          waited += wait;
          now += static_cast<double>(calls) * ns + wait;
        },
        threads);
  }

  Routine failing(int turns) {
    return routine([this, turns](std::int64_t calls) mutable {
      if (--turns < 0) throw Failure("it broke\nbadly");
      now += 100 * static_cast<double>(calls);
    });
  }

  static results::Interval ratio(const results::Trial& trial) {
    return results::paired_ratio(trial.candidate.values, trial.baseline.values);
  }

  results::JobCase item{.id = {}, .baseline = results::BuildFile{"path"}};
  double now = 0;
  double waited = 0;
  int team_calls = 0;
  std::function<double()> speed = [] { return 1.0; };
};

TEST_F(ScriptedEngine, SpendsFewRoundsOfShortTurnsOnAClearCase) {
  const results::Trial trial = run({{"never", arm(50), arm(50)}})[0];
  EXPECT_EQ(trial.iterations, 2000);
  ASSERT_EQ(trial.candidate.values.size(), 6U);
  EXPECT_NEAR(trial.candidate.values[0], 50, 1e-9);
}

TEST_F(ScriptedEngine, PairsCancelAMachineThatDrifts) {
  speed = [this] { return 1.5 + 0.5 * std::sin(now / 3e6); };
  EXPECT_NEAR(ratio(run({{"never", arm(110), arm(100)}})[0]).estimate, 1.1, 0.02);
}

TEST_F(ScriptedEngine, AThrottledTurnTakesItsPairWithIt) {
  int turns = 0;
  const auto on_gpu = [&](double ns) {
    return Routine{.run = [](std::int64_t /*iterations*/) {},
                   .time_ns =
                       [&turns, ns](std::int64_t n, const auto& /*restore*/) {
                         return static_cast<double>(n) * (turns % 5 == 4 ? 9 * ns : ns);
                       },
                   .was_throttled = [&] { return turns++ % 5 == 4; }};
  };
  const results::Trial trial = run({{"auto", on_gpu(3000), on_gpu(2000)}})[0];
  ASSERT_GE(trial.candidate.values.size(), results::kMinPairs);
  for (const double ns : trial.candidate.values) EXPECT_NEAR(ns, 3000, 1e-6);
  EXPECT_EQ(trial.baseline.values.size(), trial.candidate.values.size());
  EXPECT_NEAR(ratio(trial).high, 1.5, 1e-9);
}

TEST_F(ScriptedEngine, NoiseEarnsMoreRoundsUpToALimit) {
  speed = [random = std::mt19937_64(1)]() mutable {
    return 1 + static_cast<double>(random() % 100) / 100;
  };
  EXPECT_EQ(run({{"never", arm(100), arm(100)}})[0].candidate.values.size(), 40U);
  EXPECT_EQ(run({{"never", arm(1e8), arm(1e8)}})[0].candidate.values.size(), 6U);
}

TEST_F(ScriptedEngine, WhatASwitchOfBuildCostsIsNotTimed) {
  int last = 0;
  const auto cold = [&](int id) {
    return Routine{[&, id](std::int64_t n) {
      now += 1000.0 * static_cast<double>(n) + (std::exchange(last, id) == id ? 0 : 5e4);
    }};
  };
  const results::Trial trial = run({{"never", cold(1), cold(2)}})[0];
  for (const double ns : trial.candidate.values) EXPECT_NEAR(ns, 1000, 1e-6);
}

TEST_F(ScriptedEngine, AnInterruptInEveryTurnIsNotTimed) {
  speed = [calls = 0]() mutable { return ++calls % 6 == 0 ? 3.0 : 1.0; };
  const auto trials = run({{"never", arm(100)}});
  for (const double ns : trials[0].candidate.values) EXPECT_NEAR(ns, 100, 1e-6);
}

TEST_F(ScriptedEngine, ANoisyModeDoesNotHoldUpAClearOne) {
  std::mt19937_64 random(1);
  const Routine noisy{[&](std::int64_t n) {
    now += static_cast<double>(n) * static_cast<double>(100 + random() % 200);
  }};
  const auto trials = run({{"always", noisy, noisy}, {"never", arm(100), arm(100)}});
  EXPECT_EQ(trials[0].candidate.values.size(), 40U);
  EXPECT_EQ(trials[1].candidate.values.size(), 6U);
}

TEST_F(ScriptedEngine, ModesAreInterleavedRoundByRound) {
  const auto trials = run({{"always", arm(2000, 2)}, {"auto", arm(40)}, {"never", arm(40)}});
  EXPECT_EQ(trials[0].iterations, 50);
  EXPECT_EQ(trials[0].candidate.threads, 2);
  EXPECT_EQ(trials[0].candidate.values.size(), trials[2].candidate.values.size());
  EXPECT_TRUE(trials[1].baseline.values.empty());
}

TEST_F(ScriptedEngine, AClearPairStopsWhileTheDecisionGoesOn) {
  std::mt19937_64 random(1);
  const Routine noisy{[&](std::int64_t n) {
                        now += static_cast<double>(n) * static_cast<double>(50 + random() % 300);
                      },
                      [] { return 2; }};
  const auto trials = run({{"always", noisy}, {"auto", arm(245)}, {"never", arm(245), arm(245)}});
  EXPECT_GT(trials[2].candidate.values.size(), 6U);
  EXPECT_EQ(trials[2].baseline.values.size(), 6U);
}

TEST_F(ScriptedEngine, QuietRoundsOnABusyMachineClearAuto) {
  const Routine team = disturbed(1e5, 9);
  const auto trials = run({{"always", team}, {"auto", team}, {"never", arm(2e5)}});
  EXPECT_EQ(trials[1].distrust, "");
  EXPECT_GE(trials[1].candidate.values.size(), 6U);
  EXPECT_EQ(trials[1].candidate.values.size(), trials[2].candidate.values.size());
  EXPECT_NEAR(std::ranges::max(trials[1].candidate.values), 1e5, 1e-3);
}

TEST_F(ScriptedEngine, QuietRoundsOnABusyMachineDoNotConvictAuto) {
  const auto trials = run({{"always", disturbed(1e5, 5)}, {"auto", arm(2e5)}, {"never", arm(2e5)}});
  EXPECT_EQ(trials[1].distrust, results::kBusyMachine);
}

TEST_F(ScriptedEngine, AMachineWithoutQuietRoundsEarnsNoMoreOfThem) {
  const results::Trial trial = run({{"always", disturbed(1e5, 1)}})[0];
  EXPECT_EQ(trial.distrust, results::kBusyMachine);
  EXPECT_EQ(trial.candidate.values.size(), 6U);
}

TEST_F(ScriptedEngine, TheThreadsAreThoseOfMostTurns) {
  Routine changeable = arm(100, 1);
  changeable.threads_used = [turns = 0]() mutable { return ++turns == 7 ? 1 : 2; };
  EXPECT_EQ(run({{"auto", changeable}})[0].candidate.threads, 2);
}

TEST_F(ScriptedEngine, DriftingValuesAreRestoredInTimeAndOffTheClock) {
  std::int64_t calls = 0;
  std::int64_t most = 0;
  Routine drifting{[&](std::int64_t n) {
    most = std::max(most, calls += n);
    now += 100.0 * static_cast<double>(n);
  }};
  drifting.count_steady_calls = [](std::int64_t) { return 8; };
  const Drift drift{[&] { calls = 0, now += 1e4; }};
  EXPECT_NEAR(run({{"never", drifting}}, drift)[0].candidate.values[0], 100, 1e-9);
  EXPECT_EQ(most, 8);
}

TEST_F(ScriptedEngine, APauseIsUntimedAndFillsTheTurn) {
  int pauses = 0;
  const Drift drift{[&] { ++pauses, now += 1e7; }, 1e7};
  const Routine quick{[&](std::int64_t n) { now += 50.0 * static_cast<double>(n); }};
  const results::Trial trial = run({{"never", quick}}, drift)[0];
  EXPECT_EQ(trial.iterations, 1);
  EXPECT_NEAR(trial.candidate.values[0], 50, 1e-6);
  EXPECT_LT(pauses, 12);
}

TEST_F(ScriptedEngine, TheCallAfterARestoreIsNeverTimed) {
  bool restored = false;
  Routine team{[&](std::int64_t n) {
                 now += 5e3 * static_cast<double>(n) + (std::exchange(restored, false) ? 2e3 : 0);
               },
               [] { return 2; }};
  team.count_steady_calls = [](std::int64_t wanted) { return wanted; };
  const Drift drift{[&] { restored = true; }};
  EXPECT_NEAR(run({{"always", team}}, drift)[0].candidate.values[0], 5e3, 1e-6);
}

TEST_F(ScriptedEngine, ABaselineThatFailsInEitherLookCostsOnlyTheComparison) {
  item.window_ns = results::kFirstWindowNs;
  for (const int turns : {0, 10, 50}) {
    const auto outcomes =
        outcomes_of({{"always", arm(100), failing(turns)}, {"never", arm(200), arm(100)}});
    EXPECT_EQ(outcomes[0].baseline_problem, "it broke") << turns;
    EXPECT_EQ(outcomes[0].trial.candidate.values.size(), 6U);
    EXPECT_EQ(outcomes[0].trial.baseline, results::Series());
    EXPECT_NEAR(ratio(outcomes[1].trial).estimate, 2, 1e-9);
  }
}

TEST_F(ScriptedEngine, ACandidateThatFailsCostsOnlyItsMode) {
  const auto outcomes =
      outcomes_of({{"always", failing(20), arm(100)}, {"never", arm(100), arm(100)}});
  EXPECT_EQ(outcomes[0].status, results::Outcome::Status::kFailed);
  EXPECT_EQ(outcomes[0].reason, "it broke\nbadly");
  EXPECT_EQ(outcomes[1].trial.baseline.values.size(), 6U);
}

TEST_F(ScriptedEngine, WindowsTakeTurnsSoThatASlowSpellHitsBoth) {
  item.window_ns = results::kFirstWindowNs;
  speed = [this] { return now > 60e6 ? 1.5 : 1.0; };
  const results::Trial trial = run({{"never", arm(1000), arm(1000)}})[0];
  EXPECT_NEAR(trial.candidate.mean.value() / trial.baseline.mean.value(), 1, 0.03);
}

TEST_F(ScriptedEngine, AWindowLeavesOutOneThreadsWaitForACoreButNotATeams) {
  item.window_ns = results::kFirstWindowNs;
  const results::Trial alone = run({{"never", disturbed(1e4, 3, 1)}})[0];
  EXPECT_NEAR(alone.candidate.mean.value(), 1e4, 1e-3);
  EXPECT_FALSE(alone.was_window_disturbed);
  const results::Trial team = run({{"always", disturbed(1e4, 3)}})[0];
  EXPECT_GT(team.candidate.mean.value(), 1.05e4);
  EXPECT_TRUE(team.was_window_disturbed);
}

TEST_F(ScriptedEngine, TurnsGrowUntilTheirStartNoLongerFillsThem) {
  // Each turn first touches its output, which takes as long as 20 calls.
  struct Touching : CallingArm {
    void prepare(std::uint64_t /*placement*/) override {}
    Sample run(const Turn& turn) override { return {2e4, turn.calls}; }
    Sample sample(const Turn& turn) override {
      const std::int64_t calls = std::int64_t{10} * turn.stretch;
      return {2e4 + 4e5 / static_cast<double>(calls), calls};
    }
  };
  item.window_ns = results::kFirstWindowNs;
  std::vector<ArmPair> pairs;
  pairs.push_back({item, "auto", std::make_unique<Touching>()});
  const results::Trial trial = time_pairs(pairs, {}, [] { return 0.0; })[0].trial;
  EXPECT_EQ(trial.stretch, 64);
  EXPECT_LT(trial.candidate.values[0], 2.1e4);
}

// Each of its samples is a whole run of 20 ms, and every third takes twice that.
class WholeArm : public Arm {
 public:
  explicit WholeArm(bool fails_at_end) : fails_at_end_(fails_at_end) { whole_sample_ns = 20e6; }

  void prepare(std::uint64_t /*placement*/) override {}
  Sample calibrate(const Turn& /*turn*/) override { return {whole_sample_ns}; }
  Sample sample(const Turn& /*turn*/) override { return {++samples_ % 3 == 0 ? 40e6 : 20e6}; }
  void advance(Window& /*window*/, Turn /*turn*/) override { throw Failure("it needs no window"); }
  void conclude() override {
    if (fails_at_end_) throw Failure("an assertion failed");
  }

 private:
  bool fails_at_end_;
  int samples_ = 0;
};

TEST(WholeSamples, TheyAreTheWindowAndABaselineThatFailsLastLosesOnlyItsOwn) {
  std::vector<ArmPair> pairs;
  pairs.push_back({{.id = {}, .window_ns = 62.5e6},
                   "auto",
                   std::make_unique<WholeArm>(false),
                   std::make_unique<WholeArm>(true)});
  const results::Outcome outcome = time_pairs(pairs, {.max_rounds = 6}, [] { return 0.0; }).at(0);
  EXPECT_DOUBLE_EQ(outcome.trial.candidate.mean.value_or(0), 80e6 / 3);
  EXPECT_TRUE(outcome.trial.baseline.values.empty());
  EXPECT_EQ(outcome.baseline_problem, "an assertion failed");
}

}  // namespace
}  // namespace opbench::harness

// This pairs generated benchmarks on a scripted clock, through the engine, the schedule and the
// judge. A plain run on that clock is the oracle. ci/benchmarks/traits does the same with real
// ones.

#include <cmath>
#include <random>

#include <gtest/gtest.h>

#include "harness/pairing/local_arm.h"
#include "harness/testing/scripted_subject.h"
#include "results/judge/steadiness.h"

namespace opbench::harness {
namespace {

struct Traits {
  double call_ns = 0;
  std::int64_t period = 1;  // Every so many calls pay the rare cost.
  double rare_ns = 0;
  std::int64_t cold_calls = 0;  // This many first calls pay for warming up.
  double cold_ns = 0;
  double growth_ns = 0;  // Each call takes this much longer than the one before.

  // Returns the time of a process's first calls.
  double total_ns(std::int64_t calls) const {
    const auto all = static_cast<double>(calls);
    const std::int64_t rare_calls = calls / period;
    return all * call_ns + static_cast<double>(rare_calls) * rare_ns +
           static_cast<double>(std::min(calls, cold_calls)) * cold_ns + growth_ns * all * all / 2;
  }

  double plain_ns() const {
    std::int64_t calls = 1;
    while (total_ns(calls) < results::kPlainRunNs) calls += 1 + calls / 1000;
    return total_ns(calls) / static_cast<double>(calls);
  }
};

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  double between(double low, double high) {
    return low * std::pow(high / low, std::uniform_real_distribution()(random_));
  }

  Traits any() {
    Traits traits{between(5, 1e6)};
    traits.period = std::llround(between(2, 10e6 / traits.call_ns));
    // Warming up ends within the first window, or else it would hide all that follows.
    traits.cold_calls = std::llround(5e6 / traits.call_ns);
    for (int trait = 1; trait < 4; ++trait) {
      if (random_() % 3 == 0) traits = with_more(traits, trait, between(0.05, 0.5));
    }
    return traits;
  }

  // Adds about this share of the steady work, in one of four ways.
  static Traits with_more(Traits traits, int trait, double share) {
    const double calls = results::kPlainRunNs / traits.call_ns;
    if (trait == 0) traits.call_ns *= 1 + share;
    if (trait == 1) traits.rare_ns += share * traits.call_ns * static_cast<double>(traits.period);
    if (trait == 2) traits.cold_ns += 10 * share * traits.call_ns;
    if (trait == 3) traits.growth_ns += 2 * share * traits.call_ns / calls;
    return traits;
  }

 private:
  std::mt19937_64 random_;
};

// The machine has spells of about 0.1 s at two thirds of its speed, and a neighbour that now and
// then takes the core for 3 ms.
class NoisyMachine {
 public:
  explicit NoisyMachine(std::uint64_t seed) : generator_(seed) {}

  // A script takes both looks in the same processes.
  Outcome as_script(const Traits& ours, const Traits& theirs, const Effort& effort, JobCase item) {
    item.window_ns = std::max(item.window_ns, results::kFirstWindowNs);
    return measure(ours, theirs, effort, item);
  }

  // A library or a program takes each look in processes of its own.
  Outcome as_library(const Traits& ours, const Traits& theirs, const Effort& effort,
                     const JobCase& item) {
    const results::Trial whole = measure(ours, theirs, {.max_rounds = 0}, item).trial;
    Outcome outcome = measure(ours, theirs, effort, {item.id, item.baseline});
    outcome.trial.take_whole_look(whole);
    return outcome;
  }

 private:
  Outcome measure(const Traits& ours, const Traits& theirs, Effort effort, const JobCase& item) {
    const Clock clock = [this] { return now_; };
    Drift drift;
    std::vector<ArmPair> pairs;
    pairs.push_back({item, "auto", std::make_unique<LocalArm>(routine_of(ours), drift, clock),
                     std::make_unique<LocalArm>(routine_of(theirs), drift, clock)});
    effort.seed = ++jobs_;
    return time_pairs(pairs, effort, clock)[0];
  }

  // Each process has a bias of its own.
  Routine routine_of(const Traits& traits) {
    return {.run =
                [this, traits, bias = generator_.between(0.99, 1.01),
                 done = std::int64_t{0}](std::int64_t calls) mutable {
                  spend(bias * (traits.total_ns(done + calls) - traits.total_ns(done)));
                  done += calls;
                },
            .waited_ns = [this](bool /*all*/) { return waited_; }};
  }

  void spend(double ns) {
    if (now_ > spell_ends_) {
      is_slow_ = !is_slow_;
      spell_ends_ = now_ + generator_.between(50e6, 200e6) * (is_slow_ ? 1 : 10);
    }
    now_ += ns * (is_slow_ ? 1.5 : 1);
    if (now_ < next_wait_) return;
    now_ += 3e6;
    waited_ += 3e6;
    next_wait_ = now_ + generator_.between(10e6, 100e6);
  }

  Generator generator_;
  std::uint64_t jobs_ = 0;
  double now_ = 0;
  double waited_ = 0;
  double spell_ends_ = 0;
  double next_wait_ = 0;
  bool is_slow_ = true;
};

TEST(Traits, EveryVerdictAgreesWithAPlainRun) {
  int slowdowns = 0;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    Generator generator(seed);
    Traits base = generator.any();
    Traits candidate = base;
    if (seed % 3 > 0)
      candidate =
          Generator::with_more(base, static_cast<int>(seed / 3 % 4), generator.between(0.3, 3));
    if (seed % 6 == 1) std::swap(base, candidate);
    NoisyMachine machine(~seed);
    ScriptedSubject subject;
    subject.script = [&](const Job& job, const JobCase& item) {
      return seed / 12 % 2 == 0 ? machine.as_script(candidate, base, job.effort, item)
                                : machine.as_library(candidate, base, job.effort, item);
    };
    const auto pairing_of = [](const Case&) { return Pairing{"hash", BuildFile{"path"}}; };
    const CaseResult result =
        measure(subject, pair_cases({{{"case"}}}, pairing_of), {.timer = subject.timer()})
            .cases.at(0);

    SCOPED_TRACE("seed " + std::to_string(seed));
    const double truth = candidate.plain_ns() / base.plain_ns();
    EXPECT_TRUE(truth > 1 || result.verdict != Verdict::kSlower);
    if (truth < 1.25) continue;
    ++slowdowns;
    EXPECT_EQ(result.verdict, Verdict::kSlower) << truth << ' ' << result.note;
    EXPECT_NEAR(result.ratio.value().estimate / truth, 1, 0.15) << truth;
  }
  EXPECT_GT(slowdowns, 300);
}

}  // namespace
}  // namespace opbench::harness

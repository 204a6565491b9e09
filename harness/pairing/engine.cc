#include "harness/pairing/engine.h"

#include <sched.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <random>

#include "harness/pairing/disturbance.h"
#include "harness/pairing/window.h"
#include "results/judge/decision.h"
#include "results/judge/slowdown.h"

namespace opbench::harness {
namespace {

using results::Outcome;
using results::Trial;

// A call this long leaves caches and threads as the next build needs them.
constexpr double kLongCallNs = 1e6;
// A loop that was optimised away has no time but the clock's noise, which must not count.
constexpr double kLeastNs = 0.01;
// After this long, the rounds end as soon as they give an interval.
constexpr double kLongLookNs = 1e9;
constexpr int kStretchStep = 4;
constexpr int kMostStretch = 64;
// Where a case lies in memory can bias it, so it moves after this many rounds.
constexpr std::size_t kRoundsInOnePlace = 3;

class Engine {
 public:
  Engine(std::vector<ArmPair>& pairs, const Effort& effort, const Clock& clock)
      : pairs_(pairs),
        effort_(effort),
        clock_(clock),
        random_(effort.seed),
        outcomes_(pairs.size()) {}

  std::vector<Outcome> run() {
    prepare();
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      while (!attempt([&] { look_at_whole(i); })) {
      }
    }
    while (effort_.max_rounds > 0 && !attempt([&] { look_sharply(); })) {
    }
    for (const Side side : all_sides()) {
      if (pairs_[side.pair].candidate) conclude(side);
    }
    for (std::size_t i = 0; i < pairs_.size(); ++i) finish(i);
    return outcomes_;
  }

 private:
  struct Side {
    std::size_t pair = 0;
    bool is_baseline = false;
  };

  // This is a pair's part in the sharp look.
  struct Entry {
    std::size_t pair = 0;
    Turn turn = {};
    bool is_long = false;
    bool is_clear = false;
    std::array<std::vector<double>, 2> teams = {};  // Each build's turns used these threads.
  };

  // Whatever fails from now on is this arm's fault.
  Arm& enter(Side side) {
    running_ = side;
    return *(side.is_baseline ? pairs_[side.pair].baseline : pairs_[side.pair].candidate);
  }

  std::vector<Side> sides_of(std::size_t i) const {
    if (!pairs_[i].candidate) return {};
    return pairs_[i].baseline ? std::vector<Side>{{i, false}, {i, true}} : std::vector{Side{i}};
  }

  std::vector<Side> all_sides() const {
    std::vector<Side> sides;
    for (std::size_t i = 0; i < pairs_.size(); ++i)
      std::ranges::copy(sides_of(i), std::back_inserter(sides));
    return sides;
  }

  static results::Series& series_of(Trial& trial, Side side) {
    return side.is_baseline ? trial.baseline : trial.candidate;
  }

  // Returns false if an arm failed, and was removed.
  bool attempt(const std::function<void()>& step) {
    try {
      step();
      return true;
    } catch (const Failure& failure) {
      const auto [i, is_baseline] = running_;
      for (const Side side : sides_of(i)) {
        if (side.is_baseline || !is_baseline) enter(side).release();
      }
      pairs_[i].baseline.reset();
      if (!is_baseline) pairs_[i].candidate.reset();
      outcomes_[i] = is_baseline
                         ? Outcome{.baseline_problem = results::split(failure.what(), "\n")[0]}
                         : failure.outcome();
      return false;
    }
  }

  // Where an arm's state lands on the heap can bias its time, so the order is random.
  void prepare() {
    std::vector<Side> sides = all_sides();
    std::ranges::shuffle(sides, random_);
    placement_ = random_();
    for (const Side side : sides) {
      if (pairs_[side.pair].candidate) attempt([&] { enter(side).prepare(placement_); });
    }
  }

  // Cores differ in speed from moment to moment, so builds share one where they can.
  int cpu_for(const std::vector<Side>& sides) {
    const auto may_be_pinned = [&](Side side) { return enter(side).may_be_pinned; };
    if (!std::ranges::all_of(sides, may_be_pinned)) return kAnyCpu;
    return effort_.cpu == kAnyCpu ? sched_getcpu() : effort_.cpu;
  }

  // Samples that leave nothing out make a window by themselves, if the fewest of them fill it.
  bool samples_fill_window(std::size_t i) {
    const auto rounds = static_cast<double>(std::min(effort_.min_rounds, effort_.max_rounds));
    return pairs_[i].item.window_ns > 0 && std::ranges::all_of(sides_of(i), [&](Side side) {
             return rounds * enter(side).whole_sample_ns >= pairs_[i].item.window_ns;
           });
  }

  void look_at_whole(std::size_t i) {
    const results::JobCase& item = pairs_[i].item;
    std::vector<Side> sides = sides_of(i);
    if (sides.empty() || item.window_ns == 0 || samples_fill_window(i)) return;
    if (!item.compares_windows()) sides.resize(1);
    std::ranges::shuffle(sides, random_);
    const bool is_shared = sides.size() > 1 && !item.runs_plainly;
    const Turn turn{.cpu = is_shared ? cpu_for(sides) : kAnyCpu, .placement = placement_};
    std::vector windows(sides.size(), Window(item.window_ns, is_shared, clock_));
    const auto rank = [&](const Window& window) {
      return std::pair(window.is_full(), is_shared ? window.spent_ns() : 0);
    };
    while (!std::ranges::all_of(windows, &Window::is_full)) {
      const auto next = std::ranges::min_element(windows, {}, rank);
      enter(sides.begin()[next - windows.begin()]).advance(*next, turn);
    }
    Trial& trial = outcomes_[i].trial;
    trial.window_ns = item.window_ns;
    for (std::size_t k = 0; k < sides.size(); ++k) {
      if (const auto mean = windows[k].mean_ns())
        series_of(trial, sides[k]).mean = std::max(*mean, kLeastNs);
      trial.was_window_disturbed = trial.was_window_disturbed || windows[k].was_disturbed();
    }
  }

  // What the start of a turn costs, such as the first touch of an output, may fill a short one.
  // Turns then grow until they show the mean. Noise seldom doubles a time, and seldom strikes
  // twice.
  void stretch(Side side, double ns, Turn& turn) {
    const double mean = series_of(outcomes_[side.pair].trial, side).mean.value_or(kLongCallNs);
    Arm& arm = enter(side);
    const double most = mean * (arm.threads > 1 ? 2 : 1.1);
    if (mean < kLongCallNs && ns > most) ns = std::min(ns, arm.sample(turn).ns);
    for (Turn longer = turn; mean < kLongCallNs && ns > most && longer.stretch < kMostStretch;) {
      longer.stretch *= kStretchStep;
      const double longer_ns = arm.sample(longer).ns;
      if (longer_ns < 0.93 * ns) {
        std::tie(turn, ns) = std::tie(longer, longer_ns);
      } else if (ns < 2 * mean) {
        return;
      }
    }
  }

  Entry calibrate(std::size_t i, int cpu) {
    Entry entry{i, {.cpu = cpu, .placement = placement_}};
    // Without a window to fit the turns to, they stay as long as in the process before.
    if (!outcomes_[i].trial.candidate.mean) entry.turn.stretch = pairs_[i].item.stretch;
    for (const Side side : sides_of(i)) {
      if (side.is_baseline && entry.is_long) break;
      const Sample first = enter(side).calibrate(entry.turn);
      // Both builds make the same number of calls, so the cost of a first call weighs equally.
      entry.turn.calls = side.is_baseline ? std::min(entry.turn.calls, first.calls) : first.calls;
      stretch(side, first.ns, entry.turn);
      if (!side.is_baseline)
        entry.is_long = outcomes_[i].trial.candidate.mean.value_or(first.ns) >= kLongCallNs;
    }
    return entry;
  }

  void look_sharply() {
    const double start = clock_();
    const std::vector<Side> all = all_sides();
    const int cpu = cpu_for(all);
    entries_.clear();
    trials_.clear();
    for (const Side side : all) {
      if (side.is_baseline) continue;
      entries_.push_back(calibrate(side.pair, cpu));
      trials_.push_back(outcomes_[side.pair].trial);
    }
    disturbance_ = {};
    std::vector<std::size_t> open(entries_.size());
    std::iota(open.begin(), open.end(), 0);
    const std::size_t least = all.size() > 1 ? std::min(effort_.min_rounds, results::kMinPairs) : 1;
    for (std::size_t rounds = 1, next_check = effort_.min_rounds; !open.empty(); ++rounds) {
      add_round(open, rounds > 1 && rounds % kRoundsInOnePlace == 1);
      const double spent = clock_() - start;
      if (rounds >= effort_.max_rounds || (rounds >= least && spent > kLongLookNs) ||
          (rounds >= effort_.min_rounds && spent > effort_.budget_ns))
        break;
      if (rounds < next_check) continue;
      next_check += rounds * 2 / 3 + 1;
      if (!disturbance_.is_worth_outlasting()) close_clear(open);
    }
    for (std::size_t k = 0; const Trial& trial : usable_trials())
      outcomes_[entries_[k++].pair].trial = trial;
  }

  void add_round(std::vector<std::size_t> order, bool moves) {
    const double start = clock_();
    double waited_ns = 0;
    std::ranges::shuffle(order, random_);
    placement_ = random_();
    for (const std::size_t k : order) {
      Entry& entry = entries_[k];
      entry.turn.placement = placement_;
      entry.turn.moves = moves;
      std::vector<Side> sides = sides_of(entry.pair);
      if (entry.is_clear) sides.resize(1);
      std::ranges::shuffle(sides, random_);
      bool is_throttled = false;
      for (const Side side : sides) {
        Arm& arm = enter(side);
        entry.turn.warms = !entry.is_long || latest_threads_ != arm.threads;
        const Sample sample = arm.sample(entry.turn);
        latest_threads_ = arm.threads;
        waited_ns += sample.waited_ns;
        is_throttled = is_throttled || sample.is_throttled;
        results::Series& series = series_of(trials_[k], side);
        series.values.push_back(std::max(sample.ns, kLeastNs));
        std::vector<double>& teams = entry.teams[side.is_baseline ? 1 : 0];
        teams.push_back(arm.threads);
        series.threads = static_cast<int>(results::select_nth(teams, teams.size() / 2));
        if (!side.is_baseline) trials_[k].iterations = sample.calls;
      }
      trials_[k].stretch = entry.turn.stretch;
      for (const Side side : sides) {
        if (is_throttled) series_of(trials_[k], side).values.pop_back();
      }
    }
    disturbance_.add_round(clock_() - start, waited_ns);
  }

  // Returns nothing unless there is a decision to judge. Without always, auto stands for it.
  std::optional<results::ModeTrials> modes_of(const std::vector<Trial>& trials) const {
    std::map<std::string, Trial> by_mode;
    for (std::size_t k = 0; k < entries_.size(); ++k)
      by_mode[pairs_[entries_[k].pair].mode] = trials[k];
    if (!by_mode.contains("auto") || !by_mode.contains("never")) return std::nullopt;
    by_mode.emplace("always", by_mode["auto"]);
    return results::ModeTrials{by_mode["always"], by_mode["auto"], by_mode["never"]};
  }

  // Quiet rounds on a busy machine can clear auto, but not convict it: the machine may have spoilt
  // what its tuner measured.
  std::vector<Trial> usable_trials() const {
    if (!disturbance_.is_heavy()) return trials_;
    const std::optional<std::vector<Trial>> quiet = disturbance_.quiet_rounds_of(trials_);
    const auto modes = quiet ? modes_of(*quiet) : std::nullopt;
    if (modes && seems_right(*modes, effort_.omp_tolerance)) return *quiet;
    std::vector<Trial> trials = quiet.value_or(trials_);
    for (Trial& trial : trials) trial.distrust = results::kBusyMachine;
    return trials;
  }

  bool is_clear(const results::JobCase& item, const Trial& trial) const {
    if (trial.candidate.values.size() < std::min(effort_.min_rounds, results::kMinPairs))
      return false;
    return trial.baseline.values.empty() || item.identical || item.has_same_code ||
           results::is_clear(results::paired_ratio(trial.candidate.values, trial.baseline.values),
                             item.threshold);
  }

  void close_clear(std::vector<std::size_t>& open) {
    const std::vector<Trial> trials = usable_trials();
    for (const std::size_t k : open) {
      Entry& entry = entries_[k];
      entry.is_clear = entry.is_clear || is_clear(pairs_[entry.pair].item, trials[k]);
    }
    const auto modes = modes_of(trials);
    if (!modes || results::is_clear(*modes, effort_.omp_tolerance))
      std::erase_if(open, [&](std::size_t k) { return entries_[k].is_clear; });
  }

  // A baseline that fails now takes only its own samples with it.
  void conclude(Side side) {
    Trial trial = outcomes_[side.pair].trial;
    trial.baseline = {};
    const auto end = [&] {
      Arm& arm = enter(side);
      if (effort_.sketches) arm.details.sketch = arm.sketch();
      arm.conclude();
    };
    if (!attempt(end) && side.is_baseline) outcomes_[side.pair].trial = trial;
  }

  void take_samples_as_window(std::size_t i) {
    Trial& trial = outcomes_[i].trial;
    trial.window_ns = pairs_[i].item.window_ns;
    trial.was_window_disturbed = !trial.distrust.empty();
    for (results::Series* series : {&trial.candidate, &trial.baseline}) {
      const std::vector<double>& values = series->values;
      if (!values.empty())
        series->mean =
            std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
    }
  }

  void finish(std::size_t i) {
    if (pairs_[i].candidate && samples_fill_window(i)) take_samples_as_window(i);
    for (const Side side : sides_of(i)) {
      Arm& arm = enter(side);
      Outcome& outcome = outcomes_[i];
      if (!side.is_baseline) {
        arm.details.trial = std::move(outcome.trial);
        arm.details.baseline_problem = outcome.baseline_problem;
        outcome = arm.details;
      } else {
        outcome.baseline_sketch = arm.details.sketch;
      }
      arm.release();
    }
    if (pairs_[i].candidate && effort_.max_rounds > 0 &&
        outcomes_[i].trial.candidate.values.empty())
      outcomes_[i] = {Outcome::Status::kThrottled, "the GPU was throttled in every sample"};
  }

  std::vector<ArmPair>& pairs_;
  const Effort& effort_;
  const Clock& clock_;
  std::mt19937_64 random_;
  std::vector<Outcome> outcomes_;
  Side running_;
  std::uint64_t placement_ = 0;
  int latest_threads_ = 0;
  // These belong to the sharp look, which starts again when an arm fails. An entry and its trial
  // have the same index.
  std::vector<Entry> entries_;
  std::vector<Trial> trials_;
  Disturbance disturbance_;
};

}  // namespace

std::vector<Outcome> time_pairs(std::vector<ArmPair>& pairs, const Effort& effort,
                                const Clock& clock) {
  return Engine(pairs, effort, clock).run();
}

}  // namespace opbench::harness

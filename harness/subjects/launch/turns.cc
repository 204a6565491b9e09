#include "harness/subjects/launch/turns.h"

#include <sched.h>

#include <numeric>
#include <random>

#include "harness/subjects/launch/launch.h"
#include "harness/system/cpus.h"

namespace opbench::harness {
namespace {

// A loop that was optimised away has no time but the clock's noise, which must not count.
constexpr double kLeastNs = 0.01;

class Rounds {
 public:
  Rounds(const std::vector<Runner>& runners, std::uint64_t seed)
      : outcomes(runners.size()), runners_(runners), random_(seed) {}

  // Returns false if a runner dropped out.
  bool run_round() {
    std::vector<std::size_t> order(runners_.size());
    std::iota(order.begin(), order.end(), 0);
    // The candidate is probed first, so that its own failure is not taken for the baseline's.
    if (!turn.is_probe) std::ranges::shuffle(order, random_);
    turn.heap_offset = heap_offset_from(random_());
    return std::ranges::all_of(order, [&](std::size_t i) { return run_turn(i); });
  }

  Turn turn;
  std::vector<Outcome> outcomes;

 private:
  bool run_turn(std::size_t i) {
    const double start = steady_ns();
    Outcome one;
    try {
      one = runners_[i](turn);
    } catch (const ProgramFault& fault) {
      one = {Outcome::Status::kFailed, fault.what()};
    }
    results::Series& series = one.trial.candidate;
    if (turn.is_probe) {
      turn.probe_seconds = std::max(turn.probe_seconds, (steady_ns() - start) / 1e9);
      turn.has_threads = turn.has_threads || series.threads > 1;
      series.values.clear();
    }
    for (double& value : series.values) value = std::max(value, kLeastNs);
    const results::Series& earlier = outcomes[i].trial.candidate;
    series.values.insert(series.values.begin(), earlier.values.begin(), earlier.values.end());
    series.threads = std::max(series.threads, earlier.threads);
    if (one.unarchived.empty()) one.unarchived = outcomes[i].unarchived;
    outcomes[i] = std::move(one);
    return outcomes[i].status == Outcome::Status::kTimed;
  }

  const std::vector<Runner>& runners_;
  std::mt19937_64 random_;
};

}  // namespace

std::vector<Outcome> take_turns(const std::vector<Runner>& runners, const Effort& effort,
                                const std::function<bool(const std::vector<Outcome>&)>& is_clear) {
  Rounds all(runners, effort.seed);
  if (!all.run_round()) return all.outcomes;
  all.turn.is_probe = false;
  all.turn.is_recheck = effort.min_rounds > results::kMinPairs;
  all.turn.cpu = sched_getcpu();
  std::optional<Pin> pin;
  if (!all.turn.has_threads) pin.emplace(0, all.turn.cpu);

  const double start = steady_ns();
  const std::size_t least = runners.size() > 1 ? results::kMinPairs : 1;
  for (std::size_t rounds = 1, next_look = effort.min_rounds; all.run_round(); ++rounds) {
    if (rounds >= effort.max_rounds || (rounds >= least && steady_ns() - start > effort.budget_ns))
      break;
    // Where a case lies in memory can bias it, so a trial takes several places.
    all.turn.wants_new_memory = rounds % (all.turn.is_recheck ? 2 : 3) == 0;
    if (rounds < next_look) continue;
    if (is_clear(all.outcomes)) break;
    next_look += rounds / 2;
  }
  int team = 1;
  for (const Outcome& outcome : all.outcomes)
    team = std::max(team, outcome.trial.candidate.threads);
  const std::string doubt = distrust_of_team(team);
  for (Outcome& outcome : all.outcomes) outcome.trial.distrust = doubt;
  return all.outcomes;
}

}  // namespace opbench::harness

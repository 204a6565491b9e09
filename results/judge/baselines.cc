#include "results/judge/baselines.h"

#include "results/judge/coverage.h"

namespace opbench::results {

constexpr std::size_t kPastRuns = 30;

Reach reach_when_measured(const CaseResult& result) {
  if (result.verdict == Verdict::kNew && result.gap != Gap::kHistory) return Reach::kEveryMachine;
  const bool is_confirmed = result.verdict == Verdict::kFaster &&
                            result.evidence != Evidence::kHistory &&
                            coverage_of(result) == Coverage::kCompared;
  return is_confirmed ? Reach::kThisKindOfMachine : Reach::kNone;
}

Reach reach_when_accepted(const CaseResult& result) {
  // A case that is gone keeps its baseline for the day that it comes back.
  if (!result.value) return Reach::kNone;
  // A baseline that this machine cannot run may still serve the others.
  const bool is_local = result.gap == Gap::kArchitecture || result.gap == Gap::kBaseline;
  return is_local ? Reach::kThisKindOfMachine : Reach::kEveryMachine;
}

bool takes_effect(const Move& move, std::span<const Move> earlier) {
  std::int64_t in_force = 0;
  for (const Move& old : earlier) {
    if (old.reach == Reach::kEveryMachine || old.machine_id == move.machine_id)
      in_force = old.build_id;
  }
  return move.reach != Reach::kNone && move.replaces.value_or(in_force) == in_force;
}

bool was_compared_here(const Entry& entry, std::span<const Move> moves, std::int64_t last_move) {
  bool counts = moves.empty() || moves[0].id > last_move;
  for (const Move& move : moves) {
    const bool outruns_it = move.id <= last_move && move.cause == "faster" &&
                            move.machine_id == entry.conditions.machine_id;
    counts = move.build_id == entry.baseline_id || move.build_id == entry.build_id ||
             (counts && !outruns_it);
  }
  return counts || !entry.result.value || entry.result.verdict == Verdict::kSlower;
}

std::vector<PastValue> past_of(const History& history, const Move& baseline,
                               const Conditions& conditions, std::int64_t tonight) {
  std::vector<PastValue> past;
  for (std::size_t i = 0; const Entry* entry = history.at(i); ++i) {
    const CaseResult& c = entry->result;
    const bool was_as_fast = entry->baseline_id == baseline.build_id &&
                             coverage_of(c) == Coverage::kCompared &&
                             (c.verdict == Verdict::kEnvironment ||
                              (c.verdict == Verdict::kSame && c.evidence != Evidence::kHistory));
    if ((was_as_fast || entry->run == baseline.run) && entry->run != tonight && c.value &&
        entry->conditions == conditions)
      past.push_back({entry->run, *c.value, c.threads_used, entry->timing, entry->yardstick_ns,
                      entry->inputs});
    if (entry->run == baseline.run || past.size() == kPastRuns) break;
  }
  return past;
}

}  // namespace opbench::results

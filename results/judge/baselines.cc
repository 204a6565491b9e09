#include "results/judge/baselines.h"

#include "results/judge/coverage.h"
#include "results/judge/drift.h"

namespace opbench::results {
namespace {

constexpr std::size_t kPastRuns = 30;

bool is_of(const Move& move, std::int64_t build_id, const std::string& inputs) {
  return move.build_id == build_id &&
         (move.inputs.empty() || inputs.empty() || move.inputs == inputs);
}

}  // namespace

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
  Move in_force;
  for (const Move& old : earlier) {
    if (old.reach == Reach::kEveryMachine || old.machine_id == move.machine_id) in_force = old;
  }
  return move.reach != Reach::kNone &&
         (!move.replaces || is_of(in_force, *move.replaces, move.replaced_inputs));
}

bool was_compared_here(const Entry& entry, const Move* theirs, std::span<const Move> moves,
                       std::int64_t last_move) {
  bool counts = moves.empty() || moves[0].id > last_move;
  for (const Move& move : moves) {
    const bool outruns_it = move.id <= last_move && move.cause == "faster" &&
                            move.machine_id == entry.conditions.machine_id;
    // A database that found the same baseline by itself could not see that it has drifted.
    const bool has_drifted =
        move.id <= last_move && move.time_ns > 0 && entry.result.value > kLeastDrift * move.time_ns;
    const bool was_paired = theirs == nullptr
                                ? move.build_id == entry.baseline_id
                                : is_of(move, theirs->build_id, theirs->inputs) && !has_drifted;
    counts = was_paired || (is_of(move, entry.build_id, entry.inputs) && !has_drifted) ||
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
        !c.is_provisional && entry->conditions == conditions)
      past.push_back({entry->run, *c.value, c.threads_used, entry->timing, entry->yardstick_ns,
                      entry->inputs});
    if (entry->run == baseline.run || past.size() == kPastRuns) break;
  }
  return past;
}

}  // namespace opbench::results

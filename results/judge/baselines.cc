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

// Times from two nights differ by the machine's mood, so a move is rated by the chain of paired
// ratios that led to it. Only the first of a chain brings its own time.
std::vector<double> levels_of(const std::vector<const Move*>& moves) {
  std::vector<double> levels;
  for (const Move* move : moves) {
    double level = move->value;
    for (std::size_t i = 0; i < levels.size(); ++i) {
      if (move->ratio > 0 && !move->is_count && moves[i]->build_id == move->replaces)
        level = levels[i] * move->ratio;
    }
    levels.push_back(level);
  }
  return levels;
}

}  // namespace

Move move_when_measured(const CaseResult& result, bool is_dirty, bool has_new_compiler) {
  if (result.verdict == Verdict::kNew && result.gap != Gap::kHistory)
    return {.cause = "new", .reach = Reach::kEveryMachine};
  if (is_dirty || coverage_of(result) != Coverage::kCompared ||
      result.evidence == Evidence::kHistory)
    return {};
  if (result.verdict == Verdict::kFaster)
    return {.cause = "faster", .reach = Reach::kThisKindOfMachine};
  if (has_new_compiler && shows_fixed(result, Evidence::kPaired))
    return {.cause = "compiler", .reach = Reach::kThisKindOfMachine};
  return {};
}

Reach reach_when_accepted(const CaseResult& result) {
  // A case that is gone keeps its baseline for the day that it comes back.
  if (!result.value) return Reach::kNone;
  // A baseline that this machine cannot run may still serve the others.
  const bool is_local = result.gap == Gap::kArchitecture || result.gap == Gap::kBaseline;
  return is_local ? Reach::kThisKindOfMachine : Reach::kEveryMachine;
}

const Move* move_in_force(std::span<const Move> moves, const Lineage& lineage,
                          std::int64_t machine_id) {
  std::vector<const Move*> held;
  for (const Move& move : moves) {
    if (lineage.contains(move.run) &&
        (move.reach == Reach::kEveryMachine || move.machine_id == machine_id))
      held.push_back(&move);
  }
  const auto is_foreign = [&](const Move* move) { return !lineage.shares_compiler(move->run); };
  if (!std::ranges::all_of(held, is_foreign)) std::erase_if(held, is_foreign);
  if (held.size() < 2) return held.empty() ? nullptr : held[0];

  const auto follows = [&](const Move* later, const Move* earlier) {
    return lineage.ancestry().follows(later->run, earlier->run, later->id > earlier->id);
  };
  const std::vector<double> levels = levels_of(held);
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < held.size(); ++i) {
    // A first baseline is none if the case has turned out to have an earlier one.
    const auto rules_it_out = [&](const Move* other) {
      return (held[i]->cause == "new" && follows(held[i], other)) ||
             (other->cause != "new" && other->cause != "faster" && follows(other, held[i]));
    };
    if ((!best || levels[i] <= levels[*best]) && std::ranges::none_of(held, rules_it_out)) best = i;
  }
  return held[best.value_or(held.size() - 1)];
}

bool takes_effect(const Move& move, const Move* in_force) {
  return move.reach != Reach::kNone &&
         (!move.replaces ||
          is_of(in_force != nullptr ? *in_force : Move(), *move.replaces, move.replaced_inputs));
}

bool was_compared_here(const Entry& entry, const Move* theirs, std::span<const Move> moves,
                       std::int64_t last_move) {
  bool counts = moves.empty() || moves[0].id > last_move;
  for (const Move& move : moves) {
    const bool outruns_it = move.id <= last_move && move.cause == "faster" &&
                            move.machine_id == entry.conditions.machine_id;
    // A database that found the same baseline by itself could not see that it has drifted.
    const bool has_drifted = move.id <= last_move && !move.is_count && move.value > 0 &&
                             entry.result.value > kLeastDrift * move.value;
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

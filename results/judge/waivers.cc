#include "results/judge/waivers.h"

#include <set>

#include "results/judge/coverage.h"

namespace opbench::results {

std::optional<Waiver> acceptance_of(const Entry& entry, const History& history) {
  const bool is_slower = entry.result.verdict == Verdict::kSlower;
  for (const auto& [waiver, verdict, threads, latest_run, accepted] : history.acceptances) {
    // A result that only repeats an earlier slowdown is covered with that one.
    const bool repeats_it =
        is_slower && is_silent(entry.result) &&
        std::tie(accepted.started, accepted.run) < std::tie(entry.started, entry.run);
    const bool is_alike = entry.build_id != 0 && accepted.build_id == entry.build_id &&
                          accepted.baseline_id == entry.baseline_id &&
                          accepted.inputs == entry.inputs && (verdict == "slower" || !is_slower);
    if (verdict != "wrong" && latest_run >= entry.run &&
        (accepted.run == entry.run || repeats_it || is_alike))
      return waiver;
  }
  return std::nullopt;
}

std::optional<Waiver> acceptance_of(const Decision& decision, const History& history) {
  for (const Acceptance& one : history.acceptances) {
    if (one.verdict == "wrong" && (one.threads > 1) == (decision.threads_used > 1))
      return one.waiver;
  }
  return std::nullopt;
}

std::optional<Waiver> mute_of(const std::string& name, const Mutes& mutes) {
  for (const auto& [pattern, waiver] : mutes) {
    if (matches(pattern, name)) return waiver;
  }
  return std::nullopt;
}

void waive(CaseResult& result, const std::optional<Waiver>& acceptance, const Mutes& mutes) {
  result.waiver = acceptance && !is_silent(result) ? acceptance : mute_of(result.name, mutes);
  if (!acceptance || !is_silent(result)) return;
  // The slowdown that it repeats is accepted, but this run still has not compared it.
  result.verdict = Verdict::kInconclusive;
  result.evidence = Evidence::kNone;
  result.ratio.reset();
}

std::vector<Entry> acceptable_results(const History& history, bool is_named,
                                      const std::function<bool(std::int64_t)>& is_superseded) {
  std::vector<Entry> found;
  std::set<std::int64_t> machines;
  for (std::size_t i = 0; const Entry* entry = history.at(i); ++i) {
    const CaseResult& c = entry->result;
    if (is_named && i == 0 && is_silent(c) && c.verdict != Verdict::kSlower) break;
    if (is_silent(c) || !machines.insert(entry->conditions.machine_id).second) continue;
    // A failure always breaks its run. It can be accepted once later runs go on without the case.
    const bool is_flagged = c.verdict == Verdict::kFailed
                                ? is_superseded(entry->run)
                                : c.verdict == Verdict::kSlower || c.gap != Gap::kNone;
    if (is_flagged && !acceptance_of(*entry, history)) found.push_back(*entry);
    // Imports have a history for each kind of machine, and so a latest entry for each.
    if (is_named || entry->command != "import" || !history.was_ever_flagged) break;
  }
  return found;
}

std::optional<Entry> acceptable_decision(const History& history, bool is_named) {
  for (std::size_t i = 0; const Entry* entry = history.was_ever_wrong ? history.at(i) : nullptr;
       ++i) {
    const Ruling ruling = entry->decision ? entry->decision->verdict : Ruling::kInconclusive;
    if (ruling == Ruling::kWrong && entry->command != "sweep")
      return acceptance_of(*entry->decision, history) ? std::nullopt : std::optional(*entry);
    if (is_named || (ruling == Ruling::kRight && entry->command == "run")) break;
  }
  return std::nullopt;
}

}  // namespace opbench::results

#include "results/judge/waivers.h"

#include <set>

#include "results/judge/audit.h"
#include "results/judge/coverage.h"
#include "results/judge/open_findings.h"

namespace opbench::results {
namespace {

// Returns the entry that measured a finding which the history's first entry carries.
std::optional<Entry> carried(const History& history, FindingState::Kind kind) {
  for (const FindingState& one : history.findings) {
    if (one.run == history.at(0)->run && one.kind == kind &&
        one.state == FindingState::State::kCarried)
      return history.in_run(one.measured);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Waiver> acceptance_of(const Entry& entry, const History& history) {
  const bool is_slower = entry.result.verdict == Verdict::kSlower;
  for (const Acceptance& one : history.acceptances) {
    const Entry& accepted = one.entry;
    const bool is_alike = entry.build_id != 0 && accepted.build_id == entry.build_id &&
                          accepted.baseline_id == entry.baseline_id &&
                          accepted.inputs == entry.inputs &&
                          (one.verdict == "slower" || !is_slower);
    if (one.verdict != "wrong" && one.latest_run >= entry.run &&
        (accepted.run == entry.run || is_alike))
      return one.waiver;
  }
  return std::nullopt;
}

std::optional<Waiver> acceptance_of(const History& history) {
  if (history.acceptances.empty()) return std::nullopt;
  if (auto own = acceptance_of(*history.at(0), history)) return own;
  const std::optional<Entry> red = carried(history, FindingState::Kind::kSlower);
  return red ? acceptance_of(*red, history) : std::nullopt;
}

void forget_later_acceptances(History& history, std::int64_t run) {
  std::erase_if(history.acceptances, [&](const Acceptance& one) {
    return one.latest_run >= run && !(one.is_by_trailer && one.entry.run == run);
  });
}

std::optional<Waiver> acceptance_of(const Decision& decision, const History& history) {
  for (const Acceptance& one : history.acceptances) {
    if (one.verdict == "wrong" && errs_within(decision, one.decision)) return one.waiver;
  }
  return std::nullopt;
}

std::optional<Waiver> mute_of(const std::string& name, const Mutes& mutes) {
  for (const auto& [pattern, waiver] : mutes) {
    if (matches(pattern, name)) return waiver;
  }
  return std::nullopt;
}

std::vector<Entry> acceptable_results(const History& history, bool is_named,
                                      const std::function<bool(std::int64_t)>& is_superseded) {
  std::vector<Entry> found;
  std::set<std::int64_t> machines;
  for (std::size_t i = 0; const Entry* entry = history.at(i); ++i) {
    const CaseResult& c = entry->result;
    if (is_named && is_silent(c)) break;
    if (is_silent(c) || !machines.insert(entry->conditions.machine_id).second) continue;
    // A failure always breaks its run. It can be accepted once later runs go on without the case.
    const bool is_flagged = c.verdict == Verdict::kFailed
                                ? is_superseded(entry->run)
                                : c.verdict == Verdict::kSlower || c.gap != Gap::kNone;
    if (is_flagged && !acceptance_of(*entry, history)) found.push_back(*entry);
    // Imports have a history for each kind of machine, and so a latest entry for each.
    if (is_named || entry->command != "import" || !history.was_ever_flagged) break;
  }
  if (!found.empty() || (is_named && !carried(history, FindingState::Kind::kSlower))) return found;
  for (const OpenFinding& open : open_findings(history, FindingState::Kind::kSlower))
    found.push_back(open.entry);
  return found;
}

std::optional<Entry> acceptable_decision(const History& history, bool is_named) {
  if (const auto wrong = carried(history, FindingState::Kind::kWrong))
    return acceptance_of(wrong->decision.value(), history) ? std::nullopt : wrong;
  for (std::size_t i = 0; const Entry* entry = history.was_ever_wrong ? history.at(i) : nullptr;
       ++i) {
    const Ruling ruling = entry->decision ? entry->decision->verdict : Ruling::kInconclusive;
    if (ruling == Ruling::kWrong && entry->command != "sweep")
      return acceptance_of(*entry->decision, history) ? std::nullopt : std::optional(*entry);
    if (is_named || (ruling == Ruling::kRight && entry->command == "run")) break;
  }
  return std::nullopt;
}

bool can_be_approved(const CaseResult& result) {
  using enum Gap;
  return result.verdict == Verdict::kSlower ||
         std::set{kVanished, kSkip, kData, kDependency, kOutput}.contains(result.gap);
}

bool is_spent(const History& history, const std::function<bool(std::int64_t)>& has_commit) {
  for (std::size_t i = 1; const Entry* entry = history.at(i); ++i) {
    const CaseResult& c = entry->result;
    const bool has_passed =
        coverage_of(c) == Coverage::kNew || c.evidence == Evidence::kCode ||
        (coverage_of(c) == Coverage::kCompared && c.verdict != Verdict::kSlower);
    if (has_commit(entry->run) && !c.is_provisional &&
        (has_passed || acceptance_of(*entry, history)))
      return true;
  }
  return false;
}

}  // namespace opbench::results

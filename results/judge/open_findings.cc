#include "results/judge/open_findings.h"

#include "results/judge/audit.h"
#include "results/judge/coverage.h"
#include "results/judge/waivers.h"

namespace opbench::results {
namespace {

using Kind = FindingState::Kind;
using State = FindingState::State;

std::optional<State> state_of_slowdown(const Entry& tonight, const Entry& red) {
  const CaseResult& c = tonight.result;
  if (c.verdict == Verdict::kSlower) return State::kMeasured;
  // An imported time is judged by all the runs before it, and so has the last word.
  if (tonight.command == "import" ? c.value.has_value() : shows_fixed(c, red.result.evidence))
    return State::kFixed;
  const bool is_undecided =
      c.gap != Gap::kNone || c.verdict == Verdict::kInconclusive || c.verdict == Verdict::kSkipped;
  if (is_undecided && c.verdict != Verdict::kFailed) return State::kCarried;
  return std::nullopt;
}

// A busy machine may mislead a tuner, so even another choice must be measured as right.
std::optional<State> state_of_decision(const Entry& tonight, const Entry& wrong) {
  const std::optional<Decision>& now = tonight.decision;
  if (!now)
    return tonight.result.gap == Gap::kBudget ? std::optional(State::kCarried) : std::nullopt;
  if (now->verdict == Ruling::kWrong) return State::kMeasured;
  return shows_fixed(*now, wrong.decision.value()) ? State::kFixed : State::kCarried;
}

}  // namespace

std::vector<FindingState> advance_findings(const History& history) {
  const Entry& tonight = *history.at(0);
  std::vector<FindingState> states;
  const auto advance = [&](Kind kind, const OpenFinding& open, std::optional<State> state) {
    // A run shows only one finding of a kind that it carries.
    const auto repeats = [&](const FindingState& one) {
      return one.kind == kind &&
             (one.opened == open.opened || (one.state == State::kCarried && state == one.state));
    };
    // Until its verdict is final, a case can only open a finding.
    if (!state || std::ranges::any_of(states, repeats) ||
        (tonight.result.is_provisional && state != State::kMeasured))
      return;
    states.push_back({tonight.run, kind, open.opened, *state,
                      state == State::kMeasured ? tonight.run : open.entry.run});
  };
  for (const OpenFinding& open : open_findings(history, Kind::kSlower))
    advance(Kind::kSlower, open, state_of_slowdown(tonight, open.entry));
  for (const OpenFinding& open : open_findings(history, Kind::kWrong, &tonight))
    advance(Kind::kWrong, open, state_of_decision(tonight, open.entry));
  // A kind of machine may never come back, so any that judges the decision can end its finding.
  for (const OpenFinding& open : open_findings(history, Kind::kWrong)) {
    const std::optional<State> state = state_of_decision(tonight, open.entry);
    if (state != State::kCarried) advance(Kind::kWrong, open, state);
  }
  const auto open_if = [&](Kind kind, bool is_found) {
    if (is_found && std::ranges::count(states, kind, &FindingState::kind) == 0)
      states.push_back({tonight.run, kind, tonight.run, State::kMeasured, tonight.run});
  };
  open_if(Kind::kSlower, tonight.result.verdict == Verdict::kSlower);
  open_if(Kind::kWrong, tonight.decision && tonight.decision->verdict == Ruling::kWrong);
  return states;
}

bool is_expected(const History& history) {
  for (std::size_t i = 1; const Entry* entry = history.at(i); ++i) {
    if (entry->conditions.machine_id != history.at(0)->conditions.machine_id) continue;
    if (entry->result.value) return true;
    if (entry->result.gap == Gap::kSkip) return !acceptance_of(*entry, history);
    if (entry->result.verdict == Verdict::kSkipped) return false;
  }
  return false;
}

std::vector<OpenFinding> open_findings(const History& history, Kind kind, const Entry* like) {
  std::vector<OpenFinding> open;
  std::set<std::int64_t> decided;
  for (const FindingState& one : history.findings) {
    if (one.kind != kind || decided.contains(one.opened)) continue;
    const Entry entry = history.in_run(one.run);
    if (like != nullptr && (entry.conditions.machine_id != like->conditions.machine_id ||
                            entry.conditions.openmp_settings != like->conditions.openmp_settings))
      continue;
    // An accepted decision stays wrong, and merely passes.
    const bool is_closed =
        one.state == State::kFixed || (kind == Kind::kSlower && acceptance_of(entry, history));
    if (is_closed || one.state == State::kMeasured) decided.insert(one.opened);
    if (!is_closed && one.state == State::kMeasured) open.push_back({one.opened, entry});
  }
  return open;
}

std::vector<OpenFinding> open_results(const History& history) {
  if (auto red = open_findings(history, Kind::kSlower); !red.empty()) return red;
  const Entry* last = history.at(0);
  if (last == nullptr || last->result.gap == Gap::kHistory) return {};
  const Coverage coverage = coverage_of(last->result);
  const bool is_open = coverage == Coverage::kFailed || coverage == Coverage::kUnchecked;
  if (!is_open || acceptance_of(*last, history)) return {};
  return {{last->run, *last}};
}

// Another branch may still have had the case after it was let go.
bool is_retired(const History& history, const Ancestry& ancestry) {
  std::vector<std::int64_t> present;
  for (std::size_t i = 0;
       const Entry* entry = history.acceptances.empty() ? nullptr : history.at(i); ++i) {
    if (entry->result.gap != Gap::kVanished) {
      present.push_back(entry->run);
    } else if (acceptance_of(*entry, history)) {
      return std::ranges::none_of(
          present, [&](std::int64_t run) { return ancestry.follows(run, entry->run, true); });
    }
  }
  return false;
}

Urgency urgency_of(const History& history, bool is_muted) {
  for (std::size_t i = 0; const Entry* entry = history.at(i); ++i) {
    const CaseResult& c = entry->result;
    if (c.gap == Gap::kBudget || c.evidence == Evidence::kCode || c.is_provisional) continue;
    const bool was_red = c.verdict == Verdict::kSlower || c.verdict == Verdict::kFailed ||
                         coverage_of(c) == Coverage::kUnchecked ||
                         (entry->decision && entry->decision->verdict == Ruling::kWrong);
    const auto carries = [&](const FindingState& one) {
      return one.run == entry->run && one.state == State::kCarried;
    };
    return {is_muted, is_muted || !(was_red || std::ranges::any_of(history.findings, carries)),
            entry->run};
  }
  return {is_muted, true, 0};
}

// A program's benchmarks may be spread over several files a night. So an import is compared with
// the latest earlier one that shares a benchmark with it, or if none does, with the one before it.
// A benchmark that an import in between has is not missing.
std::set<std::string> vanished_cases(
    const std::vector<CaseResult>& tonight, std::size_t imports,
    const std::function<std::vector<CaseResult>(std::size_t)>& earlier) {
  std::set<std::string> ours;
  for (const CaseResult& c : tonight) ours.insert(c.name);
  std::set<std::string> present = ours;
  std::set<std::string> lacking_from_latest;
  for (std::size_t i = 0; i < imports; ++i) {
    std::set<std::string> lacking;
    bool shares_a_case = false;
    for (const CaseResult& c : earlier(i)) {
      const bool is_let_go =
          !c.value && (c.waiver || (c.verdict == Verdict::kSkipped && c.gap == Gap::kNone));
      if (!is_let_go && !present.contains(c.name)) lacking.insert(c.name);
      if (c.gap == Gap::kVanished) continue;
      shares_a_case = shares_a_case || ours.contains(c.name);
      present.insert(c.name);
    }
    if (shares_a_case) return lacking;
    if (i == 0) lacking_from_latest = lacking;
  }
  return lacking_from_latest;
}

}  // namespace opbench::results

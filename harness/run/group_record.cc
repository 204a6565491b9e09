#include "harness/run/group_record.h"

#include <algorithm>

#include <fmt/format.h>

#include "results/judge/decision.h"
#include "results/judge/slowdown.h"

namespace opbench::harness {
namespace {

using results::CaseResult;
using results::Evidence;
using results::Ruling;
using results::Trial;
using results::Verdict;

bool chose_other_threads(const Trial& trial) {
  return !trial.baseline.ns.empty() && trial.baseline.threads != trial.candidate.threads;
}

}  // namespace

GroupRecord::GroupRecord(const Group& group, const PairingOf& pairing_of) : axes_(group.axes) {
  for (const std::string& mode : group.modes) {
    const Axes axes = group.with_mode(mode);
    cases_.push_back({axes, pairing_of(axes)});
  }
}

void GroupRecord::add(const std::vector<JobCase>& cases, const std::vector<Outcome>& outcomes) {
  for (std::size_t i = 0; i < cases.size(); ++i) {
    CaseRecord& record =
        *std::ranges::find(cases_, cases[i].mode, [](const CaseRecord& r) { return r.axes.mode; });
    record.latest = outcomes[i];
    if (record.baseline_problem.empty()) record.baseline_problem = outcomes[i].baseline_problem;
    if (record.is_alive()) record.trials.push_back(outcomes[i].trial);
  }
}

bool GroupRecord::judge_case(const CaseRecord& record, double threshold, CaseResult& result) {
  const auto settle = [&](Verdict verdict, std::string note) {
    result.verdict = verdict;
    result.note = std::move(note);
    return false;
  };
  if (!record.is_alive()) {
    const bool skipped = record.latest.status == Outcome::Status::kSkipped;
    return settle(skipped ? Verdict::kSkipped : Verdict::kFailed, record.latest.reason);
  }
  if (record.trials.empty()) return true;
  result.time_ns = results::typical_ns(record.trials);
  result.threads_used = record.trials.back().candidate.threads;
  result.route = record.latest.route;
  result.bytes = record.latest.bytes;
  result.trials = record.trials;
  const Pairing& pairing = record.pairing;
  result.baseline = pairing.hash;
  if (pairing.hash.empty()) return settle(Verdict::kNew, "");
  if (!pairing.problem.empty()) return settle(Verdict::kInconclusive, pairing.problem);
  if (!record.baseline_problem.empty()) {
    return settle(Verdict::kNew, fmt::format("baseline {:.8} is of no use: {}", pairing.hash,
                                             record.baseline_problem));
  }

  const results::Comparison comparison = results::judge_slowdown(record.trials, threshold);
  result.ratio = comparison.ratio;
  result.evidence = pairing.apart ? Evidence::kProcesses : Evidence::kPaired;
  // Whatever the clock says, the same bytes cannot be slower than themselves.
  if (pairing.identical) return settle(Verdict::kSame, "");
  if (record.axes.mode == "auto" && std::ranges::any_of(record.trials, chose_other_threads)) {
    result.evidence = Evidence::kRegret;
    return settle(Verdict::kInconclusive, "auto chose other threads than its baseline did");
  }
  settle(comparison.verdict, comparison.note);
  return comparison.pending;
}

bool GroupRecord::judge_decision(double tolerance,
                                 std::optional<results::Decision>& decision) const {
  const auto record_of = [&](const char* mode) -> const CaseRecord* {
    const auto found =
        std::ranges::find_if(cases_, [&](const CaseRecord& r) { return r.axes.mode == mode; });
    return found != cases_.end() && found->is_alive() && !found->trials.empty() ? &*found : nullptr;
  };
  const CaseRecord* always = record_of("always");
  const CaseRecord* automatic = record_of("auto");
  const CaseRecord* never = record_of("never");
  if (always == nullptr || automatic == nullptr || never == nullptr) return false;

  // While the decision is open every process times all three, so their trials line up.
  std::vector<results::ModeTrials> processes;
  const std::size_t count =
      std::min({always->trials.size(), automatic->trials.size(), never->trials.size()});
  for (std::size_t i = 0; i < count; ++i) {
    processes.push_back({always->trials[i], automatic->trials[i], never->trials[i]});
  }
  const results::DecisionState state = results::judge_decision(processes, tolerance);
  decision = state.decision;
  decision->name = case_name(automatic->axes);
  decision->axes = automatic->axes;
  if (decision->verdict == Ruling::kWrong) decision->note = automatic->latest.tuner_view;
  return state.pending;
}

GroupVerdicts GroupRecord::judge(const results::Limits& limits) const {
  GroupVerdicts verdicts;
  const bool decision_is_open = judge_decision(limits.omp_tolerance, verdicts.decision);
  for (const CaseRecord& record : cases_) {
    CaseResult& result =
        verdicts.cases.emplace_back(CaseResult{case_name(record.axes), record.axes});
    if (judge_case(record, limits.threshold, result)) {
      verdicts.pending.push_back(
          {record.axes.mode, record.pairing.path, record.pairing.identical, record.pairing.apart});
    } else if (decision_is_open) {
      verdicts.pending.push_back({record.axes.mode});
    }
    if (result.evidence == Evidence::kRegret && verdicts.decision &&
        verdicts.decision->verdict == Ruling::kRight) {
      result.verdict = Verdict::kSame;
    }
  }
  return verdicts;
}

}  // namespace opbench::harness

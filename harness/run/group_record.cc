#include "harness/run/group_record.h"

#include <algorithm>

#include "results/judge/decision.h"

namespace opbench::harness {

using results::Ruling;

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
    if (cases[i].baseline) {
      record.baseline_problem = outcomes[i].baseline_problem;
      record.baseline_failures = record.baseline_problem.empty() ? 0 : record.baseline_failures + 1;
    }
    if (record.is_alive()) record.trials.push_back(outcomes[i].trial);
  }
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
  if (decision->verdict != Ruling::kWrong) return state.pending;
  decision->note = automatic->latest.tuner_view;
  const Pairing& pairing = automatic->pairing;
  const bool is_shared = pairing.wrong_threads
                             ? (*pairing.wrong_threads > 1) == (decision->threads_used > 1)
                             : results::baseline_errs_alike(processes, tolerance);
  if (pairing.excuses_shared_decisions && is_shared)
    decision->waiver = results::Waiver{results::Waiver::Kind::kShared, "", ""};
  return state.pending;
}

GroupVerdicts GroupRecord::judge(const results::Limits& limits) const {
  GroupVerdicts verdicts;
  const bool decision_is_open = judge_decision(limits.omp_tolerance, verdicts.decision);
  for (const CaseRecord& record : cases_) {
    const Pairing& pairing = record.pairing;
    const double threshold = pairing.threshold.value_or(limits.threshold);
    auto [result, pending] = judge_case(record, threshold);
    const bool can_pair = !record.has_broken_baseline();
    // Builds that take turns in separate processes are too slow to pair for a decision alone.
    const bool pairs_for_decision =
        decision_is_open && pairing.excuses_shared_decisions && !pairing.apart;
    if (can_pair && (pending || pairs_for_decision)) {
      verdicts.pending.push_back(
          {record.axes.mode, pairing.file, pairing.identical, pairing.apart, threshold});
    } else if (pending || decision_is_open) {
      verdicts.pending.push_back({record.axes.mode});
    }
    verdicts.cases.push_back(std::move(result));
  }
  for (results::CaseResult& result : verdicts.cases)
    result.is_provisional = !verdicts.pending.empty();
  return verdicts;
}

}  // namespace opbench::harness

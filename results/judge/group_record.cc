#include "results/judge/group_record.h"

#include <map>

#include "results/judge/audit.h"
#include "results/judge/steadiness.h"

namespace opbench::results {
namespace {

// A case that is still undecided after this many processes is a suspect.
constexpr std::size_t kProcessesToSuspect = 2;

// Returns nothing unless all three modes have been timed.
std::vector<ModeTrials> line_up_modes(const GroupRecord& group) {
  std::map<std::string, const CaseRecord*> by_mode;
  std::size_t count = SIZE_MAX;
  for (const CaseRecord& record : group.cases) {
    by_mode[record.id.params["mode"]] = &record;
    count = std::min(count, is_count(record.id.params) ? 0 : record.trials.size());
  }
  // While the decision is open every process times all three, so their trials line up.
  std::vector<ModeTrials> processes;
  for (std::size_t i = 0; by_mode.size() == 3 && i < count; ++i) {
    processes.push_back(
        {by_mode["always"]->trials[i], by_mode["auto"]->trials[i], by_mode["never"]->trials[i]});
  }
  return processes;
}

std::optional<DecisionState> judge_modes(const GroupRecord& group, double tolerance) {
  const auto found = std::ranges::find_if(group.cases, &CaseRecord::decides);
  if (found == group.cases.end() || !std::ranges::all_of(group.cases, &CaseRecord::is_alive))
    return std::nullopt;
  const CaseRecord& automatic = *found;
  const Pairing& pairing = automatic.pairing;
  const auto processes = automatic.two_modes.empty() ? line_up_modes(group) : automatic.two_modes;
  std::optional<DecisionState> state;
  if (!processes.empty())
    state = judge_decision(processes, tolerance, pairing.open_finding() != nullptr);
  if (state && state->decision.verdict == Ruling::kWrong)
    state->decision.note = automatic.latest.tuner_view;
  if (automatic.audit) state = with_regions(state, *automatic.audit, automatic.trials);
  if (!state) return std::nullopt;
  Decision& decision = state->decision;
  decision.name = automatic.id.name;
  decision.params = automatic.id.params;
  if (decision.verdict != Ruling::kWrong || !pairing.excuses_shared_decisions) return state;
  const bool is_shared = pairing.wrong_before ? errs_within(decision, *pairing.wrong_before)
                         : decision.has_wrong_regions() ? automatic.audit->is_shared
                                                        : baseline_errs_alike(processes, tolerance);
  if (is_shared) decision.waiver = Waiver{Waiver::Kind::kShared, "", ""};
  return state;
}

}  // namespace

void GroupRecord::add(const std::vector<JobCase>& asked, const std::vector<Outcome>& outcomes) {
  for (std::size_t i = 0; i < asked.size(); ++i) {
    CaseRecord& record =
        *std::ranges::find(cases, asked[i].id.name, [](const CaseRecord& r) { return r.id.name; });
    record.latest = outcomes[i];
    if (asked[i].baseline) {
      record.baseline_problem = outcomes[i].baseline_problem;
      record.baseline_failures = record.baseline_problem.empty() ? 0 : record.baseline_failures + 1;
    }
    if (record.is_alive()) record.trials.push_back(outcomes[i].trial);
    if (outcomes[i].two_modes) record.two_modes.push_back(*outcomes[i].two_modes);
    if (outcomes[i].sketch && outcomes[i].baseline_sketch) {
      record.outputs.push_back({*outcomes[i].sketch, *outcomes[i].baseline_sketch});
      // A record lasts all night, and these are large.
      record.latest.sketch = record.latest.baseline_sketch = std::nullopt;
    }
    if (outcomes[i].code) record.code = outcomes[i].code;
  }
}

GroupVerdicts judge_group(const GroupRecord& group, const Limits& limits) {
  GroupVerdicts verdicts;
  const auto state = judge_modes(group, limits.omp_tolerance);
  if (state) verdicts.decision = state->decision;
  const bool decision_is_open = state && state->pending;
  for (const CaseRecord& record : group.cases) {
    const Pairing& pairing = record.pairing;
    const double threshold = pairing.threshold.value_or(limits.threshold);
    auto [result, pending, awaits_history] = judge_case(record, threshold);
    const bool trusts_code = is_settled_by_code(record, threshold);
    // Builds that take turns in separate processes are too slow to pair for a decision alone.
    const bool pairs_for_decision =
        decision_is_open && pairing.excuses_shared_decisions && !pairing.apart;
    if (!record.has_broken_baseline() && (pending || pairs_for_decision)) {
      const bool is_suspect = pending && !record.code && !pairing.has_other_inputs &&
                              !pairing.former && record.trials.size() >= kProcessesToSuspect;
      verdicts.pending.push_back({.id = record.id,
                                  .baseline = pairing.file,
                                  .identical = pairing.shares_code() && pairing.identical,
                                  .apart = pairing.apart,
                                  .threshold = threshold,
                                  .is_suspect = is_suspect,
                                  .has_same_code = pairing.shares_code() && pairing.has_same_code &&
                                                   (!pending || trusts_code),
                                  .former = pairing.former});
    } else if (pending || decision_is_open) {
      verdicts.pending.push_back({record.id});
    }
    if (pending || decision_is_open) {
      JobCase& item = verdicts.pending.back();
      const NextWindow window = trusts_code && !record.trials.empty()
                                    ? NextWindow{}
                                    : next_window(record.trials, threshold);
      item.window_ns = pending ? std::max(window.ns, awaits_history ? kFirstWindowNs : 0) : 0;
      item.runs_plainly = window.runs_plainly;
      item.is_window_optional =
          window.is_check || (record.trials.empty() && !item.compares_windows());
      item.redirections = pairing.redirections;
      item.stretch = record.trials.empty() ? 1 : record.trials.back().stretch;
    }
    verdicts.cases.push_back(std::move(result));
  }
  for (CaseResult& result : verdicts.cases) result.is_provisional = !verdicts.pending.empty();
  return verdicts;
}

}  // namespace opbench::results

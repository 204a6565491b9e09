#include "harness/run/case_record.h"

#include <algorithm>

#include <fmt/format.h>

#include "results/judge/history.h"

namespace opbench::harness {
namespace {

using results::Comparison;
using results::Evidence;
using results::Trial;
using results::Verdict;

// Fewer runs than this do not show what is usual for a machine.
constexpr std::size_t kRunsForEnvironment = 5;

struct Judgement {
  Comparison comparison;
  Evidence evidence = Evidence::kNone;
};

Judgement without_evidence(Verdict verdict, std::string note) {
  return {{.verdict = verdict, .note = std::move(note)}};
}

bool chose_other_threads(const Trial& trial) {
  return !trial.baseline.ns.empty() && trial.baseline.threads != trial.candidate.threads;
}

std::vector<double> history_of(const CaseRecord& record) {
  std::vector<double> times;
  for (const results::PastTiming& past : record.pairing.past.timings) {
    if (past.threads == record.trials.back().candidate.threads) times.push_back(past.ns);
  }
  return times;
}

// A slowdown that was confirmed once needs no new proof: noise must not turn the gate green.
Judgement keep_red(Judgement judgement, const CaseRecord& record, double threshold) {
  auto& [verdict, ratio, note, pending] = judgement.comparison;
  const auto run = record.pairing.past.slower_in;
  if (!run || pending || verdict != Verdict::kInconclusive || !ratio) return judgement;
  if ((judgement.evidence == Evidence::kHistory ? ratio->low : ratio->estimate) > 1 + threshold) {
    verdict = Verdict::kSlower;
    note = fmt::format("still so since run {}", *run);
  }
  return judgement;
}

Judgement by_history(const CaseRecord& record, const std::vector<double>& history,
                     double threshold) {
  Judgement judgement =
      keep_red({results::judge_history(history, record.trials, threshold), Evidence::kHistory},
               record, threshold);
  std::string& note = judgement.comparison.note;
  note =
      fmt::format("{}; {}", record.pairing.blind_spot, note.empty() ? "judged by history" : note);
  return judgement;
}

Judgement by_pairs(const CaseRecord& record, double threshold) {
  const Comparison comparison = results::judge_slowdown(record.trials, threshold);
  const Evidence evidence = record.pairing.apart ? Evidence::kProcesses : Evidence::kPaired;
  // Whatever the clock says, the same bytes cannot be slower than themselves.
  if (record.pairing.identical) return {{Verdict::kSame, comparison.ratio}, evidence};
  if (record.axes.mode == "auto" && std::ranges::any_of(record.trials, chose_other_threads)) {
    return {{Verdict::kInconclusive, comparison.ratio,
             "auto chose other threads than its baseline did"},
            Evidence::kRegret};
  }
  return keep_red({comparison, evidence}, record, threshold);
}

// For a case that is as fast as its baseline: whether both have left their usual time.
Judgement look_at_environment(Judgement same, const CaseRecord& record,
                              const std::vector<double>& history, double threshold) {
  if (history.size() < kRunsForEnvironment) return same;
  const Comparison moved = results::judge_history(history, record.trials, threshold);
  same.comparison.pending = moved.pending;
  if (moved.verdict != Verdict::kSlower && moved.verdict != Verdict::kFaster) return same;
  return {
      {Verdict::kEnvironment, moved.ratio,
       fmt::format("the machine is {} than it was, for the baseline too", name_of(moved.verdict))},
      Evidence::kHistory};
}

Judgement judge_timed(const CaseRecord& record, double threshold) {
  const Pairing& pairing = record.pairing;
  if (pairing.hash.empty()) return without_evidence(Verdict::kNew, pairing.blind_spot);
  if (!record.baseline_problem.empty()) {
    return without_evidence(Verdict::kNew, fmt::format("baseline {:.8} is of no use: {}",
                                                       pairing.hash, record.baseline_problem));
  }
  const std::vector<double> history = history_of(record);
  if (!pairing.file) {
    if (!history.empty()) return by_history(record, history, threshold);
    return without_evidence(pairing.hopeless ? Verdict::kNew : Verdict::kInconclusive,
                            pairing.blind_spot + "; it has no history on this kind of machine");
  }
  Judgement paired = by_pairs(record, threshold);
  const Verdict verdict = paired.comparison.verdict;
  const bool found_nothing = verdict == Verdict::kSame || verdict == Verdict::kInconclusive;
  if (paired.comparison.pending || !found_nothing || paired.evidence == Evidence::kRegret)
    return paired;
  if (pairing.blind_spot.empty()) {
    return verdict == Verdict::kSame ? look_at_environment(paired, record, history, threshold)
                                     : paired;
  }
  if (!history.empty()) return by_history(record, history, threshold);
  paired.comparison.note = pairing.blind_spot + "; it has no history on this kind of machine";
  return paired;
}

}  // namespace

CaseVerdict judge_case(const CaseRecord& record, double threshold) {
  results::CaseResult result{case_name(record.axes), record.axes};
  if (!record.is_alive()) {
    const Outcome::Status status = record.latest.status;
    result.verdict = status == Outcome::Status::kSkipped     ? Verdict::kSkipped
                     : status == Outcome::Status::kThrottled ? Verdict::kInconclusive
                                                             : Verdict::kFailed;
    result.note = record.latest.reason;
    return {result};
  }
  if (record.trials.empty()) return {result, true};
  const auto [comparison, evidence] = judge_timed(record, threshold);
  result.verdict = comparison.verdict;
  result.evidence = evidence;
  result.note = comparison.note;
  result.ratio = comparison.ratio;
  result.time_ns = results::typical_ns(record.trials);
  result.threads_used = record.trials.back().candidate.threads;
  result.route = record.latest.route;
  result.bytes = record.latest.bytes;
  result.copy_ns = record.latest.copy_ns;
  result.trials = record.trials;
  result.baseline = record.pairing.hash;
  result.threshold = record.pairing.threshold;
  return {result, comparison.pending};
}

}  // namespace opbench::harness

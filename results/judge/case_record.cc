#include "results/judge/case_record.h"

#include <fmt/format.h>

#include "results/judge/counts.h"
#include "results/judge/drift.h"
#include "results/judge/estimate.h"
#include "results/judge/history.h"
#include "results/judge/steadiness.h"

namespace opbench::results {
namespace {

// Fewer runs than this do not show what is usual for a machine.
constexpr std::size_t kRunsForEnvironment = 5;
// A tiny loop that comes to straddle a fetch boundary takes twice its time. No move explains more.
constexpr double kMostLayoutChange = 2.5;
// Operator libraries align their loops, so a move explains less there.
constexpr double kMostAlignedLayoutChange = 1.25;
// An interval that reaches further than this, and than two thresholds, does not show `same`.
constexpr double kWidestSame = 0.5;
constexpr const char* kSameCode = "its machine code is the baseline's";

struct Judgement {
  Comparison comparison;
  Evidence evidence = Evidence::kNone;
  Gap gap = Gap::kNone;
  bool consults_history = false;
};

Judgement without_evidence(Verdict verdict, std::string note, Gap gap) {
  return {{.verdict = verdict, .note = std::move(note)}, Evidence::kNone, gap};
}

std::vector<double> history_of(const CaseRecord& record, bool with_any_threads) {
  std::vector<double> times;
  if (is_count(record.id.params)) return times;
  // The first way of timing agrees with today's only for steady kernels.
  const bool takes_old_times =
      !record.pairing.apart && paid_value(record.trials) == typical_value(record.trials);
  for (const PastValue& past : record.pairing.past) {
    if (past.timing != kTiming && !takes_old_times) continue;
    if (with_any_threads || past.threads == record.trials.back().candidate.threads)
      times.push_back(past.value);
  }
  return times;
}

// The verdict is that of `fallback` if the case has no history.
Judgement by_history(const CaseRecord& record, double threshold, Judgement fallback) {
  // Auto is what users run, so its time counts whatever threads it takes.
  const std::vector<double> history = history_of(record, record.id.params["mode"] == "auto");
  Judgement judgement =
      history.empty()
          ? std::move(fallback)
          : Judgement{judge_history(history, record.trials, threshold), Evidence::kHistory};
  std::string& note = judgement.comparison.note;
  note = fmt::format("{}; {}", record.pairing.blind_spot.cause,
                     is_count(record.id.params) ? "a count is not judged by history"
                     : history.empty()          ? "it has no history on this kind of machine"
                     : note.empty()             ? "judged by history"
                                                : note);
  judgement.gap = record.pairing.blind_spot.gap;
  judgement.consults_history = true;
  return judgement;
}

// Code that has only moved is not slower, however many processes agree on its time.
Comparison allow_for_layout(Comparison timed, const CodeComparison& code, double threshold) {
  if (!timed.ratio || timed.verdict == Verdict::kSame) return timed;
  if (timed.verdict == Verdict::kSlower && !code.problem.empty()) {
    timed.note += fmt::format("{}its code may only have moved, which was not checked: {}",
                              timed.note.empty() ? "" : "; ", code.problem);
  }
  const double change = std::max(timed.ratio->estimate, 1 / timed.ratio->estimate);
  if (!code.has_only_moved || change > kMostLayoutChange) return timed;
  if (change <= 1 + threshold) return {Verdict::kSame, timed.ratio};
  return {Verdict::kLayout, timed.ratio,
          "its machine code is the same, and has only moved; building with -falign-functions=64 "
          "-falign-loops=64 ends most such changes"};
}

// The same code is `same`, unless every process sees a change all the same.
Comparison judge_same_code(const CaseRecord& record, double threshold) {
  const auto size_of = [](double ratio) { return std::max(ratio, 1 / ratio); };
  for (const Trial& trial : record.trials) {
    if (trial.baseline.values.empty()) continue;
    // A rare call through a pointer may have escaped the comparison of the code.
    if (!record.pairing.identical && !is_steady(record.trials, threshold)) break;
    const Interval ratio = paired_ratio(trial.candidate.values, trial.baseline.values);
    const double bar = ratio.estimate > kMostAlignedLayoutChange ? 1 : 1 + threshold;
    if (ratio.low > bar && !record.pairing.identical) continue;
    return {Verdict::kSame, ratio,
            record.pairing.is_sample ? fmt::format("{}; it was timed as a sample", kSameCode)
            : size_of(ratio.estimate) > 1 + threshold
                ? fmt::format("its time seemed to differ, but {}", kSameCode)
                : ""};
  }
  Comparison timed = judge_across_teams(record.trials, threshold);
  if (timed.pending || timed.verdict == Verdict::kSame || !timed.ratio) return timed;
  if (timed.ratio->estimate <= kMostAlignedLayoutChange)
    return {Verdict::kLayout, timed.ratio, "its machine code is the same, and has only moved"};
  timed.note += fmt::format("{}yet {}", timed.note.empty() ? "" : "; ", kSameCode);
  return timed;
}

Judgement by_pairs(const CaseRecord& record, double threshold) {
  const Evidence evidence =
      record.pairing.apart || is_count(record.id.params) ? Evidence::kProcesses : Evidence::kPaired;
  const bool is_counted = is_count(record.id.params);
  if (!record.pairing.shares_code()) {
    if (is_counted) return {judge_counts(record.trials, record.id.params, threshold), evidence};
    return {allow_for_layout(judge_across_teams(record.trials, threshold, record.siblings),
                             record.code.value_or(CodeComparison{}), threshold),
            evidence};
  }
  // Whatever the clock says, the same bytes cannot be slower than themselves.
  if (!is_counted || record.pairing.has_same_code)
    return {judge_same_code(record, threshold), evidence};
  const Comparison timed = judge_counts(record.trials, record.id.params, threshold);
  return {timed.ratio ? Comparison{Verdict::kSame, timed.ratio} : timed, evidence};
}

// A case that is as fast as its baseline gets `environment` if both have left their usual time.
Judgement look_at_environment(Judgement same, const CaseRecord& record, double threshold) {
  const std::vector<double> history = history_of(record, false);
  if (history.size() < kRunsForEnvironment) return same;
  const Comparison moved = judge_history(history, record.trials, threshold);
  same.comparison.pending = moved.pending;
  same.consults_history = true;
  if (moved.verdict != Verdict::kSlower && moved.verdict != Verdict::kFaster) return same;
  return {
      {Verdict::kEnvironment, moved.ratio,
       fmt::format("the machine is {} than it was, for the baseline too", name_of(moved.verdict))},
      Evidence::kHistory};
}

Judgement with_drift(Judgement paired, const Drift& drift) {
  if (drift.pending) {
    paired.comparison.pending = paired.consults_history = true;
    return paired;
  }
  paired.comparison.note = fmt::format(
      "the baseline takes {:.1f} times its usual time and the machine is no slower, so a setting "
      "has "
      "changed for both builds, such as an environment variable",
      drift.ratio.value());
  if (paired.comparison.verdict == Verdict::kSame)
    paired.comparison.verdict = Verdict::kEnvironment;
  paired.gap = Gap::kDrift;
  return paired;
}

Judgement judge_timed(const CaseRecord& record, double threshold) {
  const Pairing& pairing = record.pairing;
  const auto& [cause, gap] = pairing.blind_spot;
  if (pairing.hash.empty()) return without_evidence(Verdict::kNew, cause, gap);
  if (!pairing.file) return by_history(record, threshold, {});
  Judgement paired = by_pairs(record, threshold);
  if (paired.comparison.pending) {
    if (!record.has_broken_baseline()) return paired;
    return without_evidence(
        Verdict::kInconclusive,
        fmt::format("baseline {:.8} cannot be timed: {}", pairing.hash, record.baseline_problem),
        Gap::kBaseline);
  }
  const Verdict verdict = paired.comparison.verdict;
  // Its stored times are those of other work.
  if (record.trials.back().has_new_work && gap == Gap::kNone) return paired;
  if (verdict != Verdict::kSlower && (gap == Gap::kNone || gap == Gap::kSystem)) {
    const Drift drift = find_drift(pairing, record.trials);
    if (drift.ratio && !record.has_broken_baseline()) return with_drift(paired, drift);
  }
  if (gap == Gap::kNone)
    return verdict == Verdict::kSame ? look_at_environment(paired, record, threshold) : paired;
  // What the pair could not decide was not compared, whatever else has changed.
  if (verdict == Verdict::kInconclusive && gap == Gap::kSystem) return paired;
  if (verdict == Verdict::kSame || verdict == Verdict::kInconclusive)
    return by_history(record, threshold, paired);
  std::string& note = paired.comparison.note;
  note = note.empty() ? cause : cause + "; " + note;
  paired.gap = gap;
  return paired;
}

// A slowdown keeps its verdict, since it is a finding already and moves no baseline.
Judgement with_outputs(Judgement timed, const CaseRecord& record) {
  if (record.pairing.identical || record.has_broken_baseline()) return timed;
  const auto [difference, pending] = judge_outputs(record.outputs);
  Comparison& comparison = timed.comparison;
  comparison.pending = comparison.pending || pending;
  if (difference.empty()) return timed;
  const std::string note = "its result is not the baseline's: " + difference;
  if (comparison.verdict == Verdict::kSlower) {
    comparison.note += (comparison.note.empty() ? "" : "; ") + note;
  } else if (!comparison.pending) {
    comparison.verdict = Verdict::kChanged;
    comparison.note = note;
    timed.gap = Gap::kOutput;
  }
  return timed;
}

// If the code is the same, only the interval is at fault. Otherwise the verdict is.
void refuse_wide_same(Comparison& comparison, const Pairing& pairing, Evidence evidence,
                      double threshold) {
  const double most = 1 + std::max(kWidestSame, 2 * threshold);
  if (comparison.verdict != Verdict::kSame || !comparison.ratio ||
      comparison.ratio->high / comparison.ratio->low <= most * most)
    return;
  if (evidence != Evidence::kHistory && pairing.shares_code()) {
    comparison.ratio.reset();
    comparison.note = fmt::format("its time was too noisy to compare, but {}", kSameCode);
  } else {
    comparison.verdict = Verdict::kInconclusive;
  }
}

}  // namespace

bool is_settled_by_code(const CaseRecord& record, double threshold) {
  const auto may_have_moved = [](const Trial& trial) {
    return trial.baseline.values.empty() ||
           paired_ratio(trial.candidate.values, trial.baseline.values).estimate <=
               kMostAlignedLayoutChange;
  };
  return record.pairing.shares_code() && record.pairing.has_same_code &&
         is_steady(record.trials, threshold) && std::ranges::all_of(record.trials, may_have_moved);
}

CaseResult judge_by_code(const CaseRecord& record) {
  return {.name = record.id.name,
          .params = record.id.params,
          .verdict = Verdict::kSame,
          .evidence = Evidence::kCode,
          .note = fmt::format("{}, so it was not timed", kSameCode),
          .baseline = record.pairing.hash,
          .threshold = record.pairing.threshold};
}

CaseResult judge_stored(CaseResult result, const Pairing& pairing, double threshold) {
  Comparison found{.verdict = Verdict::kNew, .note = pairing.blind_spot.cause};
  if (!pairing.hash.empty()) {
    found = is_count(result.params) ? Comparison{.note = "a count is not judged by history"}
            : pairing.past.empty()
                ? Comparison{.note = "the base has no time from that kind of machine"}
                : compare_with_history({{pairing.past[0].value}}, *result.value,
                                       pairing.threshold.value_or(threshold));
    found.note = fmt::format("{}; {}", pairing.blind_spot.cause,
                             found.note.empty() ? "judged by history" : found.note);
  }
  result.verdict = found.verdict;
  result.ratio = found.ratio;
  result.note = found.note;
  result.evidence = found.ratio ? Evidence::kHistory : Evidence::kNone;
  result.baseline = pairing.hash;
  result.gap = pairing.blind_spot.gap;
  result.threshold = pairing.threshold;
  annotate(result, pairing);
  return result;
}

CaseVerdict judge_case(const CaseRecord& record, double threshold) {
  CaseResult result{record.id.name, record.id.params};
  if (!record.is_alive()) {
    const Outcome::Status status = record.latest.status;
    result.verdict = status == Outcome::Status::kSkipped     ? Verdict::kSkipped
                     : status == Outcome::Status::kThrottled ? Verdict::kInconclusive
                                                             : Verdict::kFailed;
    result.note = record.latest.reason;
    if (result.verdict != Verdict::kFailed) result.baseline = record.pairing.hash;
    annotate(result, record.pairing);
    return {result};
  }
  if (record.trials.empty()) {
    const Pairing& pairing = record.pairing;
    if (!pairing.may_go_untimed || !record.files || pairing.has_other_inputs ||
        pairing.blind_spot.gap != Gap::kNone)
      return {result, true};
    return {judge_by_code(record)};
  }
  auto [comparison, evidence, gap, consults_history] =
      with_outputs(judge_timed(record, threshold), record);
  if (!is_count(result.params)) refuse_wide_same(comparison, record.pairing, evidence, threshold);
  result.verdict = comparison.verdict;
  result.evidence = evidence;
  result.gap = gap;
  result.note = comparison.note;
  result.ratio = comparison.ratio;
  result.value = paid_value(record.trials);
  if (is_count(result.params)) result.baseline_value = baseline_count(record.trials);
  result.threads_used = record.trials.back().candidate.threads;
  result.route = record.latest.route;
  result.bytes = record.latest.bytes;
  result.copy_ns = record.latest.copy_ns;
  result.roofline = record.latest.roofline;
  result.counters = record.latest.counters;
  result.trials = record.trials;
  result.files = record.files;
  result.baseline = record.pairing.hash;
  result.threshold = record.pairing.threshold;
  annotate(result, record.pairing);
  // A rare cost that no pair has to judge is still measured in full, for the time that is stored.
  const bool awaits_mean = !is_steady(record.trials, threshold) &&
                           longest_window(record.trials) < kPlainRunNs &&
                           record.trials.back().candidate.mean;
  return {result, comparison.pending || awaits_mean, comparison.pending && consults_history};
}

}  // namespace opbench::results

#include "results/judge/summary.h"

#include <algorithm>
#include <cmath>

#include "results/judge/coverage.h"
#include "results/judge/estimate.h"

namespace opbench::results {
namespace {

std::vector<OmpScore> score(const std::vector<Decision>& decisions) {
  std::vector<OmpScore> scores;
  for (const Decision& decision : decisions) {
    const Parameters& params = decision.params;
    auto score = std::ranges::find_if(scores, [&](const OmpScore& s) {
      return s.dtype == params["dtype"] && s.policy == params["policy"];
    });
    if (score == scores.end()) score = scores.insert(score, {params["dtype"], params["policy"]});
    ++score->decisions;
    score->right += decision.verdict == Ruling::kRight ? 1 : 0;
    score->wrong += decision.verdict == Ruling::kWrong ? 1 : 0;
    score->inconclusive += decision.verdict == Ruling::kInconclusive ? 1 : 0;
    if (!decision.success) continue;
    ++score->scored;
    score->success_rate += *decision.success ? 1 : 0;
    score->near_rate += decision.regret.estimate <= 1.1 ? 1 : 0;
    score->mean_regret += std::log(decision.regret.estimate);
    score->worst_regret = std::max(score->worst_regret, decision.regret.estimate);
  }
  for (OmpScore& score : scores) {
    if (score.scored == 0) continue;
    score.success_rate /= score.scored;
    score.near_rate /= score.scored;
    score.mean_regret = std::exp(score.mean_regret / score.scored);
  }
  return scores;
}

template <class Key>
std::int64_t count_in(const std::map<Key, std::int64_t>& counts, Key key) {
  const auto found = counts.find(key);
  return found == counts.end() ? 0 : found->second;
}

void add_coverage(Summary& summary, Verdict verdict, Gap gap, bool is_waived,
                  std::int64_t cases = 1) {
  const Coverage coverage = coverage_of(verdict, gap);
  summary.coverage[coverage] += cases;
  if (is_waived) {
    if (verdict == Verdict::kSlower) summary.waived_slowdowns += cases;
    if (coverage == Coverage::kUnchecked) summary.waived_unchecked += cases;
  } else if (gap == Gap::kOutput) {
    summary.open_changes += cases;
  } else if (gap == Gap::kSystem) {
    summary.blind += cases;
  } else if (coverage == Coverage::kUnchecked && gap != Gap::kBudget) {
    summary.open_unchecked += cases;
  }
}

Status status_of(const Run& run, const Summary& summary) {
  if (summary.count(Verdict::kFailed) > 0 || run.info.finished.empty() ||
      !run.info.gpu_problem.empty() || summary.breaks(run.strictness))
    return Status::kBroken;
  return summary.open_findings() > 0 && run.info.command != "sweep" ? Status::kFindings
                                                                    : Status::kClean;
}

}  // namespace

std::int64_t Summary::count(Verdict verdict) const { return count_in(verdicts, verdict); }

std::int64_t Summary::count(Coverage kind) const { return count_in(coverage, kind); }

double Summary::inconclusive_share() const {
  std::int64_t cases = 0;
  for (const auto& [kind, number] : coverage) cases += kind == Coverage::kSkipped ? 0 : number;
  return static_cast<double>(count(Coverage::kInconclusive)) /
         static_cast<double>(std::max<std::int64_t>(cases, 1));
}

bool Summary::has_doubts() const {
  return open_unchecked + count(Coverage::kInconclusive) + count(Coverage::kSkipped) + left_out +
             untimed + inconclusive_decisions + unaudited_decisions + blind >
         0;
}

bool Summary::breaks(const std::optional<Strictness>& strictness) const {
  return strictness && (open_unchecked > 0 || inconclusive_share() > strictness->max_inconclusive);
}

bool is_unpaired(const Run& run) {
  return run.info.compared && run.info.build.hash.empty() && run.parts.empty();
}

Summary summarise(const Run& run, const std::map<Verdict, std::int64_t>& rest) {
  Summary summary;
  std::vector<Interval> ratios;
  for (const CaseResult& result : run.cases) {
    ++summary.verdicts[result.verdict];
    add_coverage(summary, result.verdict, result.gap, holds(result.waiver));
    if (result.evidence == Evidence::kCode) ++summary.untimed;
    if (result.ratio && result.time_ns()) ratios.push_back(*result.ratio);
  }
  for (const auto& [verdict, cases] : rest) {
    summary.verdicts[verdict] += cases;
    add_coverage(summary, verdict, Gap::kNone, false, cases);
  }
  for (const CaseResult& result : run.left_out)
    add_coverage(summary, result.verdict, result.gap, holds(result.waiver));
  summary.left_out = std::ssize(run.left_out);
  if (!ratios.empty()) summary.geomean = geometric_mean(ratios);
  summary.ratios = std::ssize(ratios);
  const auto count_rulings = [&](Ruling ruling) {
    return std::ranges::count(run.decisions, ruling, &Decision::verdict);
  };
  summary.waived_decisions = std::ranges::count_if(run.decisions, holds, &Decision::waiver);
  summary.wrong_decisions = count_rulings(Ruling::kWrong);
  summary.inconclusive_decisions = count_rulings(Ruling::kInconclusive);
  summary.unaudited_decisions = count_rulings(Ruling::kNotAudited);
  summary.omp = score(run.decisions);
  summary.status = status_of(run, summary);
  return summary;
}

}  // namespace opbench::results

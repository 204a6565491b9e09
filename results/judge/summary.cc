#include "results/judge/summary.h"

#include <algorithm>
#include <cmath>

namespace opbench::results {
namespace {

std::vector<OmpScore> score(const std::vector<Decision>& decisions) {
  std::vector<OmpScore> scores;
  for (const Decision& decision : decisions) {
    const Axes& axes = decision.axes;
    auto score = std::ranges::find_if(scores, [&](const OmpScore& s) {
      return s.dtype == axes.dtype && s.policy == axes.policy;
    });
    if (score == scores.end()) score = scores.insert(score, {axes.dtype, axes.policy});
    ++score->decisions;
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

}  // namespace

std::int64_t Summary::count(Verdict verdict) const {
  const auto found = verdicts.find(verdict);
  return found == verdicts.end() ? 0 : found->second;
}

Summary summarise(const Run& run) {
  Summary summary;
  std::vector<Interval> ratios;
  for (const CaseResult& result : run.cases) {
    ++summary.verdicts[result.verdict];
    if (holds(result.waiver)) ++summary.waived_slowdowns;
    if (result.ratio) ratios.push_back(*result.ratio);
  }
  if (!ratios.empty()) summary.geomean = geometric_mean(ratios);
  summary.compared = std::ssize(ratios);
  summary.waived_decisions = std::ranges::count_if(run.decisions, holds, &Decision::waiver);
  summary.wrong_decisions = std::ranges::count(run.decisions, Ruling::kWrong, &Decision::verdict);
  summary.omp = score(run.decisions);
  summary.status = status_of(run.info, summary);
  return summary;
}

Status status_of(const RunInfo& info, const Summary& summary) {
  if (summary.count(Verdict::kFailed) > 0 || info.finished.empty() || !info.gpu_problem.empty())
    return Status::kBroken;
  return summary.open_slowdowns() + summary.open_decisions() > 0 ? Status::kFindings
                                                                 : Status::kClean;
}

}  // namespace opbench::results

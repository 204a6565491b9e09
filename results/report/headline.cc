#include "results/report/headline.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "results/report/units.h"

namespace opbench::results {
namespace {

using Phrases = std::vector<std::string>;

void mention(Phrases& phrases, std::int64_t count, const std::string& noun,
             const std::string& state = "") {
  if (count == 0) return;
  phrases.push_back(count_of(count, noun) +
                    (state.empty() ? "" : (count == 1 ? " is " : " are ") + state));
}

template <class Key>
std::string tally(const std::map<Key, std::int64_t>& counts) {
  Phrases phrases;
  for (const auto& [key, count] : counts)
    phrases.push_back(fmt::format("{} {}", format_count(count), name_of(key)));
  return fmt::to_string(fmt::join(phrases, ", "));
}

// Lists what was not compared. It leaves out what is already given as why the run is broken.
Phrases doubts_of(const Run& run, const Summary& summary) {
  Phrases doubts;
  if (run.shift) {
    doubts.push_back(fmt::format("the whole run has moved {} since run {} (verdict: environment)",
                                 format_change(run.shift->ratio), run.shift->run));
  }
  if (is_unpaired(run)) doubts.emplace_back("the evidence is unpaired");
  if (summary.left_out > 0)
    doubts.push_back("the budget left out " + count_of(summary.left_out, "case"));
  if (summary.untimed > 0)
    doubts.push_back("sampling left out " + count_of(summary.untimed, "unchanged case"));
  const std::int64_t skipped = summary.count(Coverage::kSkipped) -
                               std::ranges::count(run.left_out, Gap::kNone, &CaseResult::gap);
  if (!run.strictness) mention(doubts, summary.open_unchecked, "case", "unchecked");
  if (!run.strictness || summary.inconclusive_share() <= run.strictness->max_inconclusive)
    mention(doubts, summary.count(Coverage::kInconclusive), "case", "inconclusive");
  mention(doubts, skipped, "case", "skipped");
  mention(doubts, summary.blind, "case", "in a blind spot");
  mention(doubts, summary.inconclusive_decisions, "OpenMP decision", "inconclusive");
  mention(doubts, summary.unaudited_decisions, "OpenMP decision", "not audited");
  if (run.others.size() == 1) doubts.push_back(describe(run.others[0]));
  if (run.others.size() > 1) mention(doubts, std::ssize(run.others), "other run", "not clean");
  return doubts;
}

Phrases findings_of(const Run& run, const Summary& summary) {
  Phrases findings;
  if (const std::string cause = why_broken(run, summary); !cause.empty()) findings.push_back(cause);
  mention(findings, summary.count(Verdict::kFailed), "failed case");
  mention(findings, summary.open_slowdowns(), "slowdown");
  mention(findings, summary.open_changes, "changed result");
  mention(findings, summary.open_decisions(), "wrong OpenMP decision");
  const auto shared = std::ranges::count_if(run.decisions, [](const Decision& d) {
    return d.waiver && d.waiver->kind == Waiver::Kind::kShared;
  });
  const std::int64_t waived = summary.waived_decisions - shared +
                              std::ranges::count_if(run.cases, holds, &CaseResult::waiver);
  if (waived > 0) findings.push_back(count_of(waived, "finding") + " accepted or muted");
  if (shared > 0) findings.push_back(count_of(shared, "wrong decision") + " that the base shares");
  if (!findings.empty()) return findings;
  const bool has_baselines =
      summary.count(Coverage::kUnchecked) + summary.untimed > 0 ||
      std::ranges::any_of(run.cases, [](const CaseResult& c) { return c.ratio.has_value(); });
  findings.emplace_back(!has_baselines         ? "nothing to compare with yet"
                        : summary.has_doubts() ? "no slowdown was found"
                                               : "no slowdown");
  if (std::ssize(run.decisions) > summary.inconclusive_decisions + summary.unaudited_decisions)
    findings.emplace_back("no wrong OpenMP decision");
  return findings;
}

}  // namespace

std::string why_unfinished(const RunInfo& info) {
  if (info.is_imported()) return "its file was cut short";
  const std::vector<int>& missing = info.missing_shards;
  if (missing.empty())
    return fmt::format("the run did not finish ({} planned)", count_of(info.planned_cases, "case"));
  return fmt::format("shard{} {} of {} {} missing or unfinished", missing.size() > 1 ? "s" : "",
                     fmt::join(missing, ", "), info.shard.count, missing.size() > 1 ? "are" : "is");
}

std::string why_broken(const Run& run, const Summary& summary) {
  Phrases causes;
  if (run.info.finished.empty()) causes.push_back(why_unfinished(run.info));
  if (!run.info.gpu_problem.empty())
    causes.push_back("a GPU is required, but " + run.info.gpu_problem);
  if (const auto& strictness = run.strictness) {
    mention(causes, summary.open_unchecked, "case", "unchecked");
    if (summary.inconclusive_share() > strictness->max_inconclusive) {
      mention(causes, summary.count(Coverage::kInconclusive), "case",
              fmt::format("inconclusive (over {:g}%)", 100 * strictness->max_inconclusive));
    }
  }
  return fmt::to_string(fmt::join(causes, ", "));
}

std::string describe(const OtherRun& other) {
  return fmt::format("run {} of {} {}", other.number, other.library,
                     other.status == Status::kClean      ? "did not compare everything"
                     : other.status == Status::kFindings ? "fails too"
                                                         : "is broken too");
}

Headline headline(const Run& run, const Summary& summary) {
  const Phrases findings = findings_of(run, summary);
  const Phrases doubts = doubts_of(run, summary);
  std::string counts = count_of(std::ssize(run.cases), "case");
  if (!run.cases.empty()) counts += ": " + tally(summary.verdicts);
  if (!summary.coverage.empty()) counts += ". Coverage: " + tally(summary.coverage);
  const auto sentences = [&](const Phrases& first, const Phrases& second) {
    return fmt::format("{}{}{}. {}.", fmt::join(first, ", "), second.empty() ? "" : "; ",
                       fmt::join(second, ", "), counts);
  };
  if (summary.status != Status::kClean)
    return {summary.status == Status::kFindings ? "FAIL" : "BROKEN", sentences(findings, doubts)};
  if (doubts.empty()) return {"PASS", sentences(findings, {})};
  return {"PASS, but", sentences(doubts, findings)};
}

}  // namespace opbench::results

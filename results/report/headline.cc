#include "results/report/headline.h"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>

#include "results/judge/coverage.h"
#include "results/report/units.h"

namespace opbench::results {
namespace {

using Phrases = std::vector<std::string>;

constexpr std::size_t kHeadlineColumns = 80;
constexpr std::size_t kMostNamedShards = 8;

void mention(Phrases& phrases, std::int64_t count, const std::string& noun,
             const std::string& state = "") {
  if (count == 0) return;
  phrases.push_back(count_of(count, noun) +
                    (state.empty() ? "" : (count == 1 ? " is " : " are ") + state));
}

Phrases why_strictness_breaks(const Run& run, const Summary& summary) {
  Phrases causes;
  if (!run.strictness) return causes;
  mention(causes, summary.open_unchecked, "case", "unchecked");
  if (summary.inconclusive_share() > run.strictness->max_inconclusive) {
    mention(causes, summary.count(Coverage::kInconclusive), "case",
            fmt::format("inconclusive (over {:g}%)", 100 * run.strictness->max_inconclusive));
  }
  return causes;
}

// Lists what was not compared. It leaves out what is already given as why the run is broken.
Phrases doubts_of(const Run& run, const Summary& summary) {
  Phrases doubts;
  if (run.shift) {
    doubts.push_back(fmt::format("the whole run has moved {} since run {}",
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
  mention(doubts, std::ssize(run.others), "other run", "not clean");
  return doubts;
}

// Returns text like "2 slowdowns in 25 cases since 3f2a9c1", or empty text if nothing was compared.
std::string describe_slowdowns(const Run& run, const Summary& summary) {
  std::int64_t compared = 0;
  std::set<std::string> commits;
  for (const CaseResult& c : run.cases) {
    if (c.evidence == Evidence::kCode ||
        (c.verdict != Verdict::kSlower && coverage_of(c) != Coverage::kCompared))
      continue;
    ++compared;
    commits.insert(c.baseline_commit);
  }
  const std::int64_t open = summary.open_slowdowns();
  if (compared == 0 || (open == 0 && summary.waived_slowdowns > 0)) return "";
  std::string text = open == 0 ? "no slowdown" : count_of(open, "slowdown");
  if (compared > open) text += " in " + count_of(compared, "case");
  if (commits.size() == 1 && !commits.begin()->empty() && !run.info.compared)
    text += fmt::format(" since {:.7}", *commits.begin());
  return text;
}

// The most important comes first.
Phrases phrases_of(const Run& run, const Summary& summary, const Phrases& doubts) {
  Phrases phrases;
  if (run.info.finished.empty()) phrases.push_back(why_unfinished(run.info));
  if (!run.info.gpu_problem.empty()) phrases.emplace_back("a GPU is required");
  std::ranges::move(why_strictness_breaks(run, summary), std::back_inserter(phrases));
  mention(phrases, summary.count(Verdict::kFailed), "failed case");
  const std::string slowdowns = describe_slowdowns(run, summary);
  if (summary.open_slowdowns() > 0) phrases.push_back(slowdowns);
  mention(phrases, summary.open_changes, "changed result");
  mention(phrases, summary.open_decisions(), "wrong OpenMP decision");
  // A shift is the first of the doubts, and the cause of whatever it left unchecked.
  if (run.shift) phrases.insert(phrases.begin(), doubts[0]);
  phrases.insert(phrases.end(), doubts.begin() + (run.shift ? 1 : 0), doubts.end());

  const auto shared = std::ranges::count_if(run.decisions, [](const Decision& d) {
    return d.waiver && d.waiver->kind == Waiver::Kind::kShared;
  });
  const std::int64_t waived = summary.waived_decisions - shared +
                              std::ranges::count_if(run.cases, holds, &CaseResult::waiver);
  if (waived > 0) phrases.push_back(count_of(waived, "finding") + " accepted or muted");
  if (shared > 0) phrases.push_back(count_of(shared, "wrong decision") + " that the base shares");
  if (summary.open_slowdowns() == 0 && !slowdowns.empty()) phrases.push_back(slowdowns);
  mention(phrases, summary.count(Coverage::kNew), "new case");
  if (summary.wrong_decisions + summary.inconclusive_decisions + summary.unaudited_decisions == 0)
    mention(phrases, std::ssize(run.decisions), "OpenMP decision", "right");
  if (phrases.empty()) phrases.emplace_back("nothing was compared");
  return phrases;
}

}  // namespace

std::string why_unfinished(const RunInfo& info) {
  if (info.is_imported()) return "its file was cut short";
  const std::vector<int>& missing = info.missing_shards;
  if (missing.empty())
    return fmt::format("the run did not finish ({} planned)", count_of(info.planned_cases, "case"));
  if (missing.size() > kMostNamedShards)
    return fmt::format("{} of {} shards are missing or unfinished", missing.size(),
                       info.shard.count);
  return fmt::format("shard{} {} of {} {} missing or unfinished", missing.size() > 1 ? "s" : "",
                     fmt::join(missing, ", "), info.shard.count, missing.size() > 1 ? "are" : "is");
}

std::string why_broken(const Run& run, const Summary& summary) {
  Phrases causes;
  if (run.info.finished.empty()) causes.push_back(why_unfinished(run.info));
  if (!run.info.gpu_problem.empty())
    causes.push_back("a GPU is required, but " + run.info.gpu_problem);
  std::ranges::move(why_strictness_breaks(run, summary), std::back_inserter(causes));
  return fmt::to_string(fmt::join(causes, ", "));
}

std::string describe(const OtherRun& other) {
  return fmt::format("run {} of {} {}", other.number, other.library,
                     other.status == Status::kClean      ? "did not compare everything"
                     : other.status == Status::kFindings ? "fails too"
                                                         : "is broken too");
}

Headline headline(const Run& run, const Summary& summary) {
  const Phrases doubts = doubts_of(run, summary);
  const Phrases phrases = phrases_of(run, summary, doubts);
  Headline line{summary.status == Status::kFindings ? "FAIL"
                : summary.status != Status::kClean  ? "BROKEN"
                : doubts.empty()                    ? "PASS"
                                                    : "PASS, but",
                phrases[0], ""};
  auto next = phrases.begin() + 1;
  const std::size_t room = kHeadlineColumns - line.word.size() - std::string_view("  ; .").size();
  for (; next != phrases.end() && line.text.size() + next->size() <= room; ++next)
    line.text += "; " + *next;
  line.text += '.';
  if (next != phrases.end())
    line.more = fmt::format("Also: {}.", fmt::join(next, phrases.end(), "; "));
  return line;
}

}  // namespace opbench::results

#include "results/report/run_list.h"

#include <fmt/ranges.h>

#include "results/report/run_tables.h"
#include "results/report/units.h"

namespace opbench::results {
namespace {

std::int64_t case_count(const Summary& summary) {
  std::int64_t total = 0;
  for (const auto& [verdict, count] : summary.verdicts) total += count;
  return total;
}

std::string result_of(const RunOverview& run) {
  std::vector<std::string> parts;
  const auto mention = [&](std::int64_t count, const char* word) {
    if (count > 0) parts.push_back(fmt::format("{} {}", format_count(count), word));
  };
  if (run.info.finished.empty())
    parts.emplace_back(run.info.is_imported() ? "partial" : "unfinished");
  if (!run.info.gpu_problem.empty()) parts.emplace_back("no GPU");
  mention(run.summary.count(Verdict::kFailed), "failed");
  mention(run.summary.open_slowdowns(), "slower");
  mention(run.summary.open_changes, "changed");
  mention(run.summary.open_decisions(), "wrong");
  const bool passes = run.summary.status == Status::kClean;
  const bool has_doubts = run.summary.has_doubts();
  if (passes && !has_doubts) parts.emplace_back("pass");
  mention(run.summary.open_unchecked, "unchecked");
  mention(run.summary.count(Coverage::kInconclusive), "inconclusive");
  mention(run.summary.count(Coverage::kSkipped), "skipped");
  mention(run.summary.blind, "in a blind spot");
  mention(run.summary.inconclusive_decisions, "undecided");
  mention(run.summary.waived_slowdowns + run.summary.waived_decisions, "waived");
  mention(run.summary.waived_unchecked, "unchecked but waived");
  return fmt::format("{}{}", passes && has_doubts ? "pass, but " : "", fmt::join(parts, ", "));
}

Table for_people(const std::vector<RunOverview>& runs) {
  Table table{{"run", "started", "suite", "library", "commit", "cases", "result", "label"}};
  for (const RunOverview& run : runs) {
    const RunInfo& info = run.info;
    const std::string part =
        info.shard.number > 0 ? fmt::format(" {}/{}", info.shard.number, info.shard.count) : "";
    table.rows.push_back(
        {info.number, info.started, (info.compared ? "compare " : "") + info.suite + part,
         info.build.hash.empty() ? info.build.library
                                 : fmt::format("{} {:.8}", info.build.library, info.build.hash),
         fmt::format("{:.8}{}", info.git_commit, info.git_dirty ? "+" : ""),
         format_count(case_count(run.summary)), result_of(run), info.label});
  }
  return table;
}

Table for_programs(const std::vector<RunOverview>& runs) {
  const auto members_of = [](const RunOverview& run) {
    std::vector<Member> members = run_members(run.info, run.summary);
    members.emplace_back("cases", case_count(run.summary));
    members.emplace_back("failed", run.summary.count(Verdict::kFailed));
    members.emplace_back("slower", run.summary.count(Verdict::kSlower));
    members.emplace_back("wrong", run.summary.wrong_decisions);
    for (const Coverage kind : {Coverage::kCompared, Coverage::kNew, Coverage::kUnchecked,
                                Coverage::kInconclusive, Coverage::kSkipped})
      members.emplace_back(name_of(kind), run.summary.count(kind));
    return members;
  };
  Table table;
  for (const auto& [name, value] : members_of({})) table.columns.push_back(name);
  for (const RunOverview& run : runs) {
    auto& row = table.rows.emplace_back();
    for (const auto& [name, value] : members_of(run)) row.push_back(std::get<Cell>(value));
  }
  return table;
}

}  // namespace

std::string render(const std::vector<RunOverview>& runs, Format format) {
  return render(is_for_programs(format) ? for_programs(runs) : for_people(runs), "runs", format);
}

}  // namespace opbench::results

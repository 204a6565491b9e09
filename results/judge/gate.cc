#include "results/judge/gate.h"

#include <tuple>

#include "results/judge/summary.h"

namespace opbench::results {

// Imports of one program from several kinds of machine belong to one night if they are this close.
constexpr double kNightDays = 0.5;
// A later run may cover fewer cases, so what a run left uncompared counts for this many days.
constexpr double kRecentDays = 2;

std::vector<Relevance> relevance_of(std::span<const RunHeading> runs) {
  std::map<std::pair<std::string, std::string>, double> latest_day;
  std::set<std::tuple<std::string, std::string, std::string>> machines;
  std::vector<Relevance> found;
  for (const auto& [number, command, library, machine, day] : runs) {
    const auto [latest, is_latest] = latest_day.try_emplace({command, library}, day);
    const double age = latest->second - day;
    const bool is_of_tonight =
        machines.emplace(command, library, machine).second && age < kNightDays;
    if (found.empty() || (command == "run" && is_latest) ||
        (command == "import" && is_of_tonight)) {
      found.push_back(Relevance::kWhole);
    } else {
      found.push_back(command == "run" && age < kRecentDays ? Relevance::kFindingsAndDoubts
                                                            : Relevance::kFindings);
    }
  }
  return found;
}

std::optional<Run> excerpt_of(Run run, const OpenFindings& open) {
  std::erase_if(run.cases, [&](const CaseResult& c) {
    return !open.cases.contains(c.name) || holds(c.waiver);
  });
  std::erase_if(run.decisions, [&](const Decision& d) {
    return !open.decisions.contains(d.name) || holds(d.waiver);
  });
  if (run.cases.empty() && run.decisions.empty()) return std::nullopt;
  return Run{.info = run.info, .cases = run.cases, .decisions = run.decisions, .is_excerpt = true};
}

std::optional<Run> unsettled_part_of(Run run, const std::set<std::string>& unsettled,
                                     const Strictness& strictness) {
  const auto settled =
      std::erase_if(run.cases, [&](const CaseResult& c) { return !unsettled.contains(c.name); });
  const Run part{.info = run.info,
                 .cases = run.cases,
                 .decisions = {},
                 .strictness = strictness,
                 .is_excerpt = true};
  const Summary summary = summarise(part, {{Verdict::kSame, settled}});
  return summary.status == Status::kClean ? std::nullopt : std::optional(part);
}

Run worst_of(std::vector<Run> runs) {
  std::vector<Summary> summaries;
  for (const Run& run : runs) summaries.push_back(summarise(run));
  const auto worst = static_cast<std::size_t>(
      std::ranges::max_element(summaries, {}, &Summary::status) - summaries.begin());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Summary& summary = summaries[i];
    if (i != worst && (summary.status != Status::kClean || summary.has_doubts() || runs[i].shift))
      runs[worst].others.push_back(
          {runs[i].info.number, runs[i].info.build.library, summary.status});
  }
  return std::move(runs[worst]);
}

}  // namespace opbench::results

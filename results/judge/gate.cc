#include "results/judge/gate.h"

#include "results/judge/ancestry.h"
#include "results/judge/compilers.h"
#include "results/judge/summary.h"

namespace opbench::results {

// Runs from several compilers, or imports from several kinds of machine, belong to one night if
// they are this close.
constexpr double kNightDays = 0.5;
// A later run may cover fewer cases, so what a run left uncompared counts for this many days.
constexpr double kRecentDays = 2;

std::vector<Relevance> relevance_of(std::span<const RunHeading> runs) {
  std::map<Values, double> latest_day;
  std::set<Values> variants;
  CompilerFamilies families;
  std::vector<Relevance> found;
  for (const RunHeading& run : runs) {
    const std::string& command = run.command;
    const Values line{command, run.library, command == "run" ? families.of(run) : ""};
    const double age = latest_day.try_emplace(line, run.day).first->second - run.day;
    const std::string variant = command == "import" ? run.machine : compiler_name(run.compiler);
    const bool is_of_tonight =
        variants.insert({command, run.library, variant}).second && age < kNightDays;
    if (run.number == runs[0].number ||
        (is_of_tonight && (command == "run" || command == "import"))) {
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

Run worst_of(std::vector<Run> parts) {
  std::vector<Run> runs;
  for (auto first = parts.begin(); first != parts.end();) {
    const auto end = std::stable_partition(first + 1, parts.end(), [&](const Run& part) {
      return part.info.number == first->info.number && part.is_excerpt == first->is_excerpt &&
             part.info.id != first->info.id;
    });
    runs.push_back(join_parts({std::move_iterator(first), std::move_iterator(end)}));
    first = end;
  }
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

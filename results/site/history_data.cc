#include "results/site/history_data.h"

#include <cmath>

#include "results/history/changes.h"
#include "results/history/overall.h"
#include "results/judge/coverage.h"
#include "results/judge/estimate.h"
#include "results/report/findings.h"
#include "results/report/units.h"
#include "results/store/cases.h"
#include "results/store/site.h"

namespace opbench::results {
namespace {

constexpr std::size_t kNoisiestCases = 50;
constexpr std::size_t kFewestMoves = 5;

Table case_axes(Database& database, const Values& libraries) {
  Table table{{"id", "subject", "name", "family", "unit", "elements", "attributes"}};
  for (const Axis& axis : all_axes()) table.columns.push_back(axis.key);
  for (const std::string& library : libraries) {
    for (const auto& [id, c] : read_cases(database, library)) {
      std::string attributes;
      for (const auto& [key, value] : c.params.attributes)
        attributes.append("/").append(key).append("=").append(value);
      table.rows.push_back({id, library, c.name, family_of(c.name, c.params), unit_of(c.params),
                            c.params["shape"].empty() ? Cell() : c.params.elements(), attributes});
      for (const Axis& axis : all_axes()) table.rows.back().push_back(cell(c.params[axis.key]));
    }
  }
  return table;
}

// Returns the upper quartile of the ratios between neighbouring times, the greater over the lesser.
// A lasting change is no noise.
std::optional<double> usual_move(const Track& track, const std::vector<Change>& changes) {
  const Logs logs = logs_of(track.times);
  std::vector<double> moves;
  for (std::size_t i = 1; i < logs.values.size(); ++i) {
    if (std::ranges::count(changes, logs.runs[i], &Change::first) == 0)
      moves.push_back(std::abs(logs.values[i] - logs.values[i - 1]));
  }
  if (moves.size() < kFewestMoves || is_count(track.params)) return std::nullopt;
  return std::exp(select_nth(moves, moves.size() * 3 / 4));
}

}  // namespace

std::vector<Member> case_data(Database& database, const Values& libraries) {
  Table axes{{"key"}};
  for (const Axis& axis : all_axes()) axes.rows.push_back({axis.key});
  std::vector<Member> members;
  members.emplace_back("axes", axes);
  Table cases = case_axes(database, libraries);
  std::unordered_set<std::int64_t> ids;
  for (const std::vector<Cell>& row : cases.rows) ids.insert(std::get<std::int64_t>(row[0]));
  members.emplace_back("cases", std::move(cases));
  const auto add = [&](const char* name, Table events) {
    std::erase_if(events.rows,
                  [&](const auto& row) { return !ids.contains(std::get<std::int64_t>(row[0])); });
    members.emplace_back(name, std::move(events));
  };
  add("moves", read_baseline_moves(database));
  add("acceptances", read_all_acceptances(database));
  add("renames", read_all_renames(database));
  add("diagnosed", read_diagnosed(database));
  return members;
}

std::vector<Member> trend_data(const Timeline& timeline) {
  Table trend{{"part", "mean", "median"}};
  for (const auto& [mean, median] : overall_trend(timeline))
    trend.rows.push_back({timeline.runs[trend.rows.size()].id, mean, median});

  const ChangeFinder finder(timeline);
  Table changes{{"id", "before", "part", "change", "cause"}};  // A shift has no case.
  const auto add = [&](const Cell& id, const std::vector<Change>& found) {
    for (const Change& change : found) {
      changes.rows.push_back({id, timeline.runs[change.before].id, timeline.runs[change.first].id,
                              1000 * (change.ratio - 1), std::string(name_of(change.cause))});
    }
  };
  add({}, finder.shifts());
  std::vector<std::pair<double, std::int64_t>> noises;
  for (const Track& track : timeline.tracks) {
    const std::vector<Change> own = finder.changes_of(track).changes;
    add(track.id, own);
    if (const auto noise = usual_move(track, own)) noises.emplace_back(*noise, track.id);
  }
  std::ranges::sort(noises, std::greater());
  Table noisiest{{"id", "noise"}};
  for (const auto& [noise, id] : std::span(noises).first(std::min(noises.size(), kNoisiestCases)))
    noisiest.rows.push_back({id, noise});
  return {{"trend", trend}, {"changes", changes}, {"noisiest", noisiest}};
}

std::vector<Member> finding_data(const std::vector<StandingFinding>& findings) {
  Table table{{"id", "verdict", "opened", "good", "part", "ratio", "size", "note", "mute"}};
  for (const StandingFinding& finding : findings) {
    const CaseResult& c = finding.entry.result;
    const std::optional<Interval> ratio =
        finding.is_decision ? finding.entry.decision.value().regret : c.ratio;
    const bool is_unchecked = coverage_of(c) == Coverage::kUnchecked &&
                              c.verdict != Verdict::kSlower && c.verdict != Verdict::kChanged;
    const std::string verdict(finding.is_decision ? name_of(Ruling::kWrong)
                              : is_unchecked      ? name_of(Coverage::kUnchecked)
                                                  : name_of(c.verdict));
    table.rows.push_back({finding.entry.case_id, verdict, finding.opened, finding.last_good,
                          finding.entry.run, ratio ? ratio->estimate : 1,
                          ratio ? format_ratio(*ratio) : "",
                          verdict == "slower" || verdict == "wrong" ? "" : c.note,
                          holds(finding.mute) ? describe(*finding.mute) : ""});
  }
  return {{"findings", table}};
}

}  // namespace opbench::results

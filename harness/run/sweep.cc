#include "harness/run/sweep.h"

#include <set>

#include <fmt/ranges.h>

#include "harness/measure/rivals.h"
#include "harness/measure/sweep.h"
#include "harness/plan/archive.h"
#include "results/cases/shapes.h"
#include "results/gate/writer.h"

namespace opbench::harness {
namespace {

// Each subject gets its rivals' cases as its workload.
std::vector<Rival> choose_rivals(std::vector<Opened>& subjects, const Values& names) {
  std::vector<std::pair<const Subject*, Target>> targets;
  std::set<std::string> libraries;
  for (const Opened& one : subjects) {
    targets.emplace_back(one.subject.get(), one.request.target);
    const std::string& library = one.subject->artifact.build.library;
    if (!libraries.insert(library).second)
      throw InputError("two subjects are called " + library +
                       "; `opbench compare BASE CANDIDATE` pairs two builds of one");
  }
  std::vector<Rival> rivals = find_rivals(targets, names);
  for (const Rival& rival : rivals)
    std::ranges::copy(rival.groups, std::back_inserter(subjects[rival.subject].workload.groups));
  for (const Opened& one : subjects) {
    if (one.workload.groups.empty())
      throw InputError(fmt::format("{} has none of {}; `opbench list` shows what it has",
                                   one.origin.string(), fmt::join(names, ", ")));
    one.subject->check(one.request.target, one.workload.groups, available_memory_bytes());
  }
  return rivals;
}

// Returns the run's number.
std::int64_t sweep_and_store(Runner& runner, std::vector<Opened>& subjects) {
  std::vector<RunInfo> parts;
  for (auto& [request, subject, origin, workload, stated] : subjects) {
    archive_build(runner.database(), subject->artifact, request.say);
    RunInfo info = describe_run(request, *subject, origin, workload.groups);
    info.command = "sweep";
    request.schedule.processes.has_gpu = request.require_gpu && info.gpu_problem.empty();
    parts.push_back(begin_run(runner.database(), info, parts.empty() ? 0 : parts[0].id));
  }
  for (auto info = parts.begin(); const Opened& one : subjects) {
    const double started_ns = steady_ns();
    results::RunWriter writer(runner.database(), *info++);
    sweep(*one.subject, one.workload.groups, one.request.schedule, [&](const results::Run& part) {
      runner.locked().store([&] { writer.write(part.cases, part.decisions); });
    });
    writer.finish((steady_ns() - started_ns) / 1e9);
  }
  return parts[0].number;
}

// The sizes are those of one dimension if the others stay as they are.
void measure_sizes(results::Rivalry& rivalry, const Values& dimensions) {
  std::vector<std::set<std::int64_t>> taken(dimensions.size());
  for (const results::RivalRow& row : rivalry.rows) {
    const std::vector<std::int64_t> extents = results::extents_of(row.size.shape);
    if (extents.size() != taken.size()) taken.clear();
    for (std::size_t axis = 0; axis < taken.size(); ++axis) taken[axis].insert(extents[axis]);
  }
  const auto varies = [](const std::set<std::int64_t>& extents) { return extents.size() > 1; };
  const auto axis = static_cast<std::size_t>(std::ranges::find_if(taken, varies) - taken.begin());
  const bool has_dimension = std::ranges::count_if(taken, varies) == 1;
  for (std::size_t other = 0; has_dimension && other < taken.size(); ++other) {
    if (other != axis)
      rivalry.name += fmt::format("/{}={}", dimensions[other], *taken[other].begin());
  }
  if (has_dimension) rivalry.dimension = dimensions[axis];
  for (results::RivalRow& row : rivalry.rows) {
    row.size.elements = has_dimension
                            ? results::extents_of(row.size.shape)[axis]
                            : Parameters{{"op", "any"}, {"shape", row.size.shape}}.elements();
  }
  std::ranges::stable_sort(rivalry.rows, {},
                           [](const results::RivalRow& row) { return row.size.elements; });
}

// A case that the sweep could not time takes no part. One that fails only now breaks the run too.
std::vector<results::Rivalry> hold_contests(const std::vector<Opened>& subjects,
                                            const std::vector<Rival>& rivals, results::Run& run) {
  std::map<std::string, CaseResult*> swept;
  for (CaseResult& c : run.cases) swept[full_name(c)] = &c;
  std::vector<const Subject*> owners;
  Values names;
  for (const Rival& rival : rivals) {
    owners.push_back(subjects[rival.subject].subject.get());
    names.push_back(rival.name);
  }
  const auto result_of = [&](std::size_t k, const Case& c) -> CaseResult& {
    return *swept.at(results::with_library(
        subjects.size() > 1 ? owners[k]->artifact.build.library : "", c.name));
  };
  std::vector<Contest> contests = contests_of(rivals);
  for (Contest& contest : contests) {
    for (std::size_t k = 0; std::optional<Case> & c : contest.cases) {
      if (c && !result_of(k, *c).value) c.reset();
      ++k;
    }
  }
  Dropouts dropouts;
  std::vector<results::RivalRow> rows =
      time_rivals(owners, contests, subjects[0].request.schedule, dropouts);
  std::vector<results::Rivalry> rivalries;
  std::vector<Values> dimensions;
  for (auto row = rows.begin(); const Contest& contest : contests) {
    for (std::size_t k = 0; k < rivals.size(); ++k) {
      results::CurvePoint own;
      if (contest.cases[k]) own.take_work_of(result_of(k, contest.cases[k].value()));
      // Rivals do the same work, under the highest of their roofs.
      if (row->size.work() == 0 || (own.work() > 0 && (own.flops > 0) >= (row->size.flops > 0) &&
                                    own.roof > row->size.roof)) {
        std::tie(own.shape, own.doubt) = std::tie(row->size.shape, row->size.doubt);
        row->size = own;
      }
    }
    if (std::ranges::any_of(row->standings, [](const auto& one) { return one.has_value(); })) {
      const std::string name = contest.setting.empty() ? "rivals" : contest.setting;
      const auto at = static_cast<std::size_t>(
          std::ranges::find(rivalries, name, &results::Rivalry::name) - rivalries.begin());
      if (at == rivalries.size()) {
        rivalries.push_back({name, names});
        dimensions.push_back(contest.dimensions);
      }
      rivalries[at].rows.push_back(*row);
    }
    ++row;
  }
  for (std::size_t i = 0; i < rivalries.size(); ++i) measure_sizes(rivalries[i], dimensions[i]);
  for (const auto& [k, c, outcome] : dropouts) {
    CaseResult& result = result_of(k, c);
    result.verdict =
        outcome.status == Outcome::Status::kSkipped ? Verdict::kSkipped : Verdict::kFailed;
    result.note = outcome.reason;
    result.value.reset();
  }
  return rivalries;
}

}  // namespace

Swept run_sweep(const Requests& requests, const Values& names) {
  Runner runner(requests[0]);
  std::vector<Opened> subjects = runner.open(requests);
  std::vector<Rival> rivals;
  if (names.size() > 1 || subjects.size() > 1) {
    rivals = choose_rivals(subjects, names);
  } else {
    subjects[0].request.target.selectors.set_axis("op", names);
    subjects = with_workloads(std::move(subjects));
  }
  Swept swept{runner.read(sweep_and_store(runner, subjects))};
  if (rivals.size() > 1) swept.rivalries = hold_contests(subjects, rivals, swept.run);
  return swept;
}

}  // namespace opbench::harness

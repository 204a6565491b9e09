#include "harness/run/run.h"

#include <fmt/format.h>

#include "harness/plan/baselines.h"
#include "harness/plan/lineage.h"
#include "harness/system/git.h"
#include "results/secrets.h"
#include "results/store/reader.h"

namespace opbench::harness {
namespace {

const std::string& name_of(const Opened& one) { return one.subject->artifact.build.library; }

Opened reopen(RunRequest request, const RunInfo& run) {
  Target& target = request.target;
  if (!run.library_path.empty()) target.subject = run.library_path;
  target.options = run.subject;
  target.options.arguments =
      at("--resume", [&] { return results::reveal_secrets(run.subject.arguments); });
  return {request, open_subject({target.subject}, request.schedule.processes, target.options),
          target.subject};
}

// Returns what a stored run has left to do, or nothing if it is finished and was another.
std::optional<std::vector<Part>> parts_to_resume(Database& database, std::int64_t number,
                                                 const RunRequest& request,
                                                 const std::vector<Opened>& subjects,
                                                 Stated stated) {
  std::vector<RunInfo> runs;
  for (const std::int64_t id : find_parts(database, number))
    runs.push_back(read_run_info(database, id));
  const bool is_finished = std::ranges::count(runs, "", &RunInfo::finished) == 0;
  std::string obstacle;
  for (const Opened& one : subjects) {
    const auto is_its = [&](const RunInfo& run) { return run.build.library == name_of(one); };
    if (std::ranges::none_of(runs, is_its)) obstacle = "has no subject " + name_of(one);
  }
  std::vector<Part> parts;
  for (const RunInfo& run : runs) {
    Part part{request, nullptr, {run}};
    if (!run.build.hash.empty() && obstacle.empty()) {
      const auto found = std::ranges::find(subjects, run.build.library, name_of);
      const Opened one = found != subjects.end() ? *found : reopen(request, run);
      obstacle = obstacle_to_resuming(run, one.request, *one.subject,
                                      stated.cases && found != subjects.end());
      part = {one.request, one.subject, {run}};
      if (obstacle.empty() && run.finished.empty()) {
        part.plan = plan_rest(database, part.request, *part.subject, run);
        if (run.git_branch)
          part.plan.trailers =
              trailers_in(checkout_of(one.request, *one.subject, one.origin), run.git_commit);
      }
    }
    if (run.finished.empty()) parts.push_back(std::move(part));
  }
  if (obstacle.empty()) return parts;
  if (is_finished) return std::nullopt;
  throw InputError(
      fmt::format("--resume: run {} is unfinished, but {}; without --resume a new run starts",
                  number, obstacle));
}

}  // namespace

results::Run run_against_baselines(const Requests& requests) {
  Runner runner(requests[0]);
  return runner.start(runner.open(requests));
}

results::Run resume_run(const Requests& requests, Stated stated) {
  const RunRequest& request = requests[0];
  Runner runner(request);
  std::vector<Opened> subjects;
  if (stated.cases || stated.subject) subjects = runner.open(requests);
  if (subjects.size() > 1) subjects = with_workloads(std::move(subjects));
  const auto number =
      exists(request.database)
          ? find_run_to_resume(runner.database(), subjects.empty() ? "" : name_of(subjects[0]),
                               request.label, request.target.split.shard)
          : std::nullopt;
  if (auto parts = number ? parts_to_resume(runner.database(), *number, request, subjects, stated)
                          : std::nullopt) {
    if (!parts->empty()) return runner.carry_out(std::move(*parts));
    request.say(fmt::format("run {} is finished already", number.value()));
    return runner.read(number.value());
  }
  request.say("there is no run to resume, so a new one starts");
  return runner.start(subjects.empty() ? runner.open(requests) : std::move(subjects));
}

}  // namespace opbench::harness

#include "harness/run/run.h"

#include <fmt/format.h>

#include "harness/measure/sweep.h"
#include "harness/plan/archive.h"
#include "harness/plan/baselines.h"
#include "harness/plan/comparison.h"
#include "harness/plan/lost.h"
#include "harness/run/attempt.h"
#include "harness/run/recorder.h"
#include "harness/run/unchanged.h"
#include "harness/system/install.h"
#include "harness/system/interrupt.h"
#include "harness/system/machine.h"
#include "results/gate/check.h"
#include "results/gate/writer.h"
#include "results/secrets.h"
#include "results/store/reader.h"
#include "results/store/schema.h"

namespace opbench::harness {
namespace {

// A session locks the database, or makes it, only once the input has proved good.
class Session {
 public:
  explicit Session(const RunRequest& request) : request_(request) {
    results::check_database(request.database);
  }

  LockedDatabase& locked() {
    return locked_ ? *locked_ : locked_.emplace(request_.database, request_.say);
  }
  Database& database() { return locked().database(); }

  std::unique_ptr<Subject> open(const Target& target) const {
    return open_subject({target.subject}, request_.schedule.processes, target.options);
  }

  results::Run read(std::int64_t number) {
    results::Run run = read_run(database(), number);
    run.strictness = request_.strictness;
    return run;
  }

  results::Run carry_out(const Subject* subject, Plan plan) {
    if (subject != nullptr) allow_for_unchanged_code(*subject, request_, plan);
    return read(record(locked(), request_, subject, std::move(plan)));
  }

  results::Run start() {
    const Target& target = request_.target;
    const auto subject = open(target);
    const Workload workload = workload_of(*subject, target, available_memory_bytes());
    const RunInfo info = describe_run(request_, *subject, target.subject, workload.groups);
    // A refusal must not leave a second database behind.
    if (request_.strictness && !exists(request_.database)) {
      const std::string cause = find_baselines_elsewhere(request_, info);
      if (!cause.empty()) throw std::runtime_error(cause);
    }
    begin_attempt(request_.database, info.build.library);
    try {
      return carry_out(subject.get(), plan_run(database(), request_, *subject, workload, info));
    } catch (const InputError&) {
      end_attempt(database(), info.build.library);
      throw;
    }
  }

  // `place` names the base in an error.
  results::Run compare(const std::string& word, Side candidate, bool has_suite,
                       const std::string& place) {
    // Ctrl-C must not leave a worktree behind.
    std::optional<DeferredInterrupts> deferred;
    std::optional<Worktree> tree;
    if (word.starts_with(kCommitPrefix)) deferred.emplace();
    Side base = at(place, [&] {
      return deferred ? side_of_commit(word, candidate, request_, tree) : find_side(word, request_);
    });
    Plan plan = plan_comparison(request_, base, candidate, has_suite,
                                [&]() -> Database& { return database(); });
    return carry_out(candidate.subject.get(), std::move(plan));
  }

 private:
  const RunRequest& request_;
  std::optional<LockedDatabase> locked_;
};

}  // namespace

results::Run run_against_baselines(const RunRequest& request) { return Session(request).start(); }

results::Run run_against(const RunRequest& request, const std::string& baseline) {
  Session session(request);
  Side candidate = side_of_file(request.target.subject, request);
  const std::vector<Group> groups = candidate.subject->list(request.target, nullptr);
  if (exists(request.database) &&
      has_baselines(session.database(),
                    describe_run(request, *candidate.subject, candidate.file, groups), groups,
                    baseline))
    return session.start();
  if (candidate.file == builtin_library()) candidate.name = "builtin";
  return session.compare(
      std::string(kCommitPrefix) + baseline, std::move(candidate), true,
      fmt::format(
          "--baseline: {} lacks {}, so it must be built from its commit, or else the database"
          " and its archive must be copied here",
          request.database.string(), baseline));
}

results::Run resume_run(const RunRequest& request, Stated stated) {
  Session session(request);
  auto subject = stated.cases || stated.subject ? session.open(request.target) : nullptr;
  const auto number =
      exists(request.database)
          ? find_run_to_resume(session.database(), subject ? subject->artifact.build.library : "",
                               request.label, request.target.split.shard)
          : std::nullopt;
  if (number) {
    const RunInfo run = read_run_info(session.database(), number);
    RunRequest resumed = request;
    if (!subject) {
      if (!run.library_path.empty()) resumed.target.subject = run.library_path;
      resumed.target.options = run.subject;
      resumed.target.options.arguments =
          at("--resume", [&] { return results::reveal_secrets(run.subject.arguments); });
      subject = session.open(resumed.target);
    }
    const std::string obstacle = obstacle_to_resuming(run, resumed, *subject, stated.cases);
    if (run.finished.empty() && obstacle.empty())
      return session.carry_out(subject.get(),
                               plan_rest(session.database(), request, *subject, run));
    if (run.finished.empty()) {
      throw InputError(
          fmt::format("--resume: run {} is unfinished, but {}; without --resume a new run starts",
                      run.number, obstacle));
    }
    if (obstacle.empty()) {
      request.say(fmt::format("run {} is finished already", run.number));
      return session.read(run.number);
    }
  }
  request.say("there is no run to resume, so a new one starts");
  return session.start();
}

results::Run run_comparison(const RunRequest& request, const results::Compared& sides,
                            bool has_suite) {
  Session session(request);
  return session.compare(sides.base,
                         at("CANDIDATE", [&] { return find_side(sides.candidate, request); }),
                         has_suite, "BASE");
}

results::Run run_sweep(const RunRequest& request) {
  const double started_ns = steady_ns();
  Session session(request);
  const Target& target = request.target;
  const auto subject = session.open(target);
  const std::vector<Group> groups = workload_of(*subject, target, available_memory_bytes()).groups;
  archive_build(session.database(), subject->artifact, request.say);
  RunInfo info = describe_run(request, *subject, target.subject, groups);
  info.command = "sweep";
  results::RunWriter writer(session.database(), info);
  Schedule schedule = request.schedule;
  schedule.processes.has_gpu = request.require_gpu && info.gpu_problem.empty();
  sweep(*subject, groups, schedule, [&](const results::Run& part) {
    session.locked().store([&] { writer.write(part.cases, part.decisions); });
  });
  writer.finish((steady_ns() - started_ns) / 1e9);
  return session.read(writer.number());
}

}  // namespace opbench::harness

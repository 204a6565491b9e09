#include "harness/run/runner.h"

#include "harness/plan/baselines.h"
#include "harness/plan/lineage.h"
#include "harness/plan/lost.h"
#include "harness/project/build.h"
#include "harness/project/project.h"
#include "harness/run/attempt.h"
#include "harness/run/unchanged.h"
#include "harness/system/git.h"
#include "harness/system/install.h"
#include "results/gate/check.h"
#include "results/store/schema.h"

namespace opbench::harness {

Side side_of(const Opened& one) {
  return {one.origin == builtin_library() ? "builtin" : one.origin.string(), one.origin,
          one.subject->artifact.build, one.subject};
}

std::vector<Opened> with_workloads(std::vector<Opened> subjects, double memory_bytes) {
  std::vector<Opened> selected;
  std::set<std::string> names;
  for (Opened& one : subjects) {
    const Target& target = one.request.target;
    const std::string& name = one.subject->artifact.build.library;
    if (!names.insert(name).second)
      throw InputError("two subjects are called " + name + "; give each a name in opbench.toml");
    try {
      if (subjects.size() > 1) one.subject->list(target, nullptr);
    } catch (const InputError&) {
      if (target.selectors.empty() || (selected.empty() && &one == &subjects.back())) throw;
      continue;
    }
    one.workload = workload_of(*one.subject, target, memory_bytes);
    selected.push_back(std::move(one));
  }
  return selected;
}

Runner::Runner(const RunRequest& request) : request_(request) {
  results::check_database(request.database);
}

LockedDatabase& Runner::locked() {
  return locked_ ? *locked_ : locked_.emplace(request_.database, request_.say);
}

std::vector<Opened> Runner::open(const Requests& requests) {
  try {
    build_project(requests);
  } catch (const std::runtime_error&) {
    // Last night's verdict must not pass for tonight's.
    for (const RunRequest& request : requests)
      begin_attempt(request.database, request.target.options.name);
    throw;
  }
  std::vector<Opened> subjects;
  for (RunRequest request : requests) {
    const Target& target = request.target;
    if (is_built_by_project(target.options)) request.checkout = checkout_around(kProjectFile);
    subjects.push_back({request,
                        open_subject({target.subject}, request.schedule.processes, target.options),
                        target.subject});
  }
  return subjects;
}

results::Run Runner::start(std::vector<Opened> subjects) {
  subjects = with_workloads(std::move(subjects));
  std::vector<Part> parts;
  for (const auto& [request, subject, origin, workload, stated] : subjects) {
    RunInfo info = describe_run(request, *subject, origin, workload.groups);
    if (!info.library_path.empty()) info.library_path = request.target.subject;
    if (stated) info.subject = *stated;
    // A refusal must not leave a second database behind.
    if (request.strictness && !exists(request.database)) {
      const std::string cause = find_baselines_elsewhere(request, info);
      if (!cause.empty()) throw std::runtime_error(cause);
    }
    parts.push_back({request, subject, {info}});
  }
  Values names;
  for (const Part& part : parts)
    begin_attempt(request_.database, names.emplace_back(part.plan.info.build.library));
  try {
    Locator locator(database());
    const results::GitHistory* first = nullptr;
    std::vector<const Plan*> plans;
    for (std::size_t i = 0; Part & part : parts) {
      const Opened& one = subjects[i++];
      RunInfo info = part.plan.info;
      const results::GitHistory& own =
          locator.locate(info, part.request, *part.subject, one.origin);
      part.plan = plan_run(database(), part.request, *part.subject, one.workload, info, own);
      if (first == nullptr) first = &own;
      plans.push_back(&part.plan);
    }
    if (request_.is_whole_project && request_.target.split.shard.number <= 1) {
      for (Plan& plan : plan_dropped(database(), plans, *first))
        parts.push_back({request_, nullptr, std::move(plan)});
    }
    return carry_out(std::move(parts));
  } catch (const InputError&) {
    for (const std::string& name : names) end_attempt(database(), name);
    throw;
  }
}

results::Run Runner::carry_out(std::vector<Part> parts) {
  for (Part& part : parts) {
    if (part.subject) allow_for_unchanged_code(*part.subject, part.request, part.plan);
  }
  return read(record(locked(), std::move(parts)));
}

results::Run Runner::read(std::int64_t number) {
  results::Run run = read_run(database(), number);
  run.strictness = request_.strictness;
  return run;
}

}  // namespace opbench::harness

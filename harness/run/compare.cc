#include "harness/run/compare.h"

#include <fmt/format.h>

#include "harness/commits/recipe.h"
#include "harness/plan/archive.h"
#include "harness/plan/baselines.h"
#include "harness/plan/comparison.h"
#include "harness/plan/lineage.h"
#include "harness/project/project.h"
#include "harness/system/git.h"
#include "results/judge/coverage.h"

namespace opbench::harness {
namespace {

// This builds one commit, and pairs any number of candidates with it.
class BaseCommit {
 public:
  // `place` names the base in an error.
  BaseCommit(Runner& runner, const std::string& revision, std::string place)
      : runner_(runner), place_(std::move(place)) {
    at(place_, [&] {
      checkout_ = Checkout::find();
      const std::string commit = checkout_.commit_of(revision);
      name_ = fmt::format("{}{:.12}", kCommitPrefix, commit);
      trailers_ = trailers_in(checkout_.root, commit + "..HEAD");
      tree_.emplace(checkout_, commit);
    });
  }

  void protect(Subject& candidate) { tree().protect(candidate.artifact); }

  // A project's base is built as its own file says, since the build may be what has changed.
  void read_own_project() {
    const std::filesystem::path root = tree().path() / checkout_.prefix;
    if (exists(root / kProjectFile)) listed_ = at(place_, [&] { return read_project(root); });
  }

  Part pair(const RunRequest& request, Side candidate, bool has_suite) {
    std::optional<Side> base = at(place_, [&] { return build(request, candidate); });
    Plan plan = base ? plan_comparison(request, *base, candidate, has_suite,
                                       [&]() -> Database& { return runner_.database(); })
                     : plan_alone(request, candidate);
    plan.trailers = trailers_;
    bases_.push_back(std::move(base));
    return {request, candidate.subject, std::move(plan)};
  }

  // Adds a part for each subject that only the base lists. All its cases are missing.
  void add_dropped(std::vector<Part>& parts) {
    for (const ProjectSubject& old : listed_) {
      const std::string& name = old.options.name;
      const auto is_it = [&](const Part& part) { return part.plan.info.build.library == name; };
      if (std::ranges::any_of(parts, is_it)) continue;
      const RunRequest request = parts[0].request;
      Plan plan{describe_absent(parts[0].plan.info, name)};
      plan.trailers = trailers_;
      for (const Case& c : cases_of_dropped(request, old))
        plan.settled.push_back(missing_case(c, "", describe_absence(name)));
      parts.push_back({request, nullptr, std::move(plan)});
    }
  }

 private:
  Worktree& tree() { return tree_.value(); }

  // Returns nothing for a subject of a project that the base did not have yet.
  std::optional<Side> build(RunRequest request, Side candidate) {
    SubjectOptions& options = request.target.options;
    const auto old = std::ranges::find(listed_, options.name,
                                       [](const ProjectSubject& one) { return one.options.name; });
    if (old != listed_.end() && !old->options.build.empty()) {
      options.build = old->options.build;
      candidate.file = old->file;
    }
    try {
      return side_of_commit(name_, candidate, request, tree_);
    } catch (const SubjectNotBuilt&) {
      if (!options.is_of_project || old != listed_.end()) throw;
    } catch (const InputError&) {
      if (listed_.empty() || old != listed_.end()) throw;
    }
    return std::nullopt;
  }

  Plan plan_alone(const RunRequest& request, const Side& candidate) {
    Subject& subject = *candidate.subject;
    const auto groups = workload_of(subject, request.target, available_memory_bytes()).groups;
    archive_build(runner_.database(), subject.artifact, request.say);
    Plan plan{describe_run(request, subject, candidate.file, groups)};
    plan.info.command = "compare";
    plan.info.compared = results::Compared{name_, candidate.name};
    plan.groups = pair_cases(groups, [](const Case& /*c*/) {
      return Pairing{.blind_spot = {"only the candidate has it"}};
    });
    return plan;
  }

  // One that cannot be built here is known by its own name.
  std::vector<Case> cases_of_dropped(const RunRequest& request, const ProjectSubject& old) try {
    const auto subject = build_subject(
        tree(), checkout_, {old.options.build, old.file, old.options}, request.schedule.processes);
    return cases_of(subject->list({old.file, request.target.suite}, nullptr));
  } catch (const InputError&) {
    return {{old.options.name}};
  }

  Runner& runner_;
  std::string place_;
  Checkout checkout_;
  std::string name_;
  std::vector<results::Trailer> trailers_;
  std::vector<ProjectSubject> listed_;
  DeferredInterrupts deferred_;  // Ctrl-C must not leave a worktree behind.
  std::optional<Worktree> tree_;
  std::vector<std::optional<Side>> bases_;  // Their files must last while they are timed.
};

bool has_own_baselines(Database& database, Locator& locator, const Opened& one,
                       const std::string& baseline) {
  RunRequest quiet = one.request;
  quiet.say = [](const std::string& /*text*/) {};
  RunInfo info = describe_run(quiet, *one.subject, one.origin, one.workload.groups);
  const results::GitHistory& git = locator.locate(info, quiet, *one.subject, one.origin);
  return has_baselines(database, info, place_run(database, info, git), one.workload.groups,
                       baseline, one.request.say);
}

}  // namespace

results::Run run_against(const Requests& requests, const std::string& baseline) {
  const RunRequest& request = requests[0];
  Runner runner(request);
  const std::vector<Opened> subjects = with_workloads(runner.open(requests));
  if (exists(request.database)) {
    Locator locator(runner.database());
    const auto has_it = [&](const Opened& one) {
      return has_own_baselines(runner.database(), locator, one, baseline);
    };
    if (std::ranges::all_of(subjects, has_it)) return runner.start(subjects);
  }
  BaseCommit base(
      runner, baseline,
      fmt::format("--baseline: {} lacks {}, so it must be built from its commit, or else "
                  "the database and its archive must be copied here",
                  request.database.string(), baseline));
  if (request.target.options.is_of_project) base.read_own_project();
  for (const Opened& one : subjects) base.protect(*one.subject);
  std::vector<Part> parts;
  parts.reserve(subjects.size());
  for (const Opened& one : subjects) parts.push_back(base.pair(one.request, side_of(one), true));
  if (request.is_whole_project) base.add_dropped(parts);
  return runner.carry_out(std::move(parts));
}

results::Run run_comparison(const RunRequest& request, const results::Compared& sides,
                            bool has_suite) {
  Runner runner(request);
  Side candidate = at("CANDIDATE", [&] { return find_side(sides.candidate, request); });
  if (sides.base.starts_with(kCommitPrefix)) {
    BaseCommit base(runner, sides.base.substr(kCommitPrefix.size()), "BASE");
    return runner.carry_out({base.pair(request, candidate, has_suite)});
  }
  Side base = at("BASE", [&] { return find_side(sides.base, request); });
  Plan plan = plan_comparison(request, base, candidate, has_suite,
                              [&]() -> Database& { return runner.database(); });
  return runner.carry_out({{request, candidate.subject, std::move(plan)}});
}

}  // namespace opbench::harness

#include "harness/run/commits.h"

#include <fmt/format.h>

#include "harness/commits/recipe.h"
#include "results/store/reader.h"

namespace opbench::harness {
namespace {

Values commits_in(const Checkout& checkout, const std::string& range) {
  const Values ends = split(range, "..");
  if (ends.size() != 2 || ends[0].empty() || ends[1].starts_with('.'))
    throw InputError(fmt::format("\"{}\" is no range like v1.0..main", range));
  const std::string listed = run_git(
      checkout.root, {"rev-list", "--first-parent", "--reverse", "^" + checkout.commit_of(ends[0]),
                      checkout.commit_of(ends[1].empty() ? "HEAD" : ends[1]), "--"});
  if (listed.empty())
    throw InputError(fmt::format("{} has no commit; the older end comes first", range));
  return split(listed, "\n");
}

// Returns the number of a subject's finished run at a commit, or 0. A narrowed run counts too.
std::int64_t run_at(Database& database, const std::string& commit, const Opened& one) {
  const results::Build& build = one.subject->artifact.build;
  for (const results::RunHeading& run : read_headings(database)) {
    if (run.command == "run" && run.place == commit && run.library == build.library &&
        run.compiler == build.compiler && !read_run_info(database, run.id).finished.empty())
      return run.number;
  }
  return 0;
}

// Returns nothing if the commit does not have the subject yet.
std::optional<Opened> build_at(const std::string& commit, const Opened& one,
                               std::optional<Worktree>& tree) try {
  const Side side =
      side_of_commit(std::string(kCommitPrefix) + commit, side_of(one), one.request, tree);
  Opened built{one.request, side.subject, side.file, {}, one.subject->stated_options};
  built.request.checkout = tree.value().path();
  return built;
} catch (const SubjectNotBuilt&) {
  return std::nullopt;
}

}  // namespace

void run_commits(Requests requests, const std::string& range,
                 const std::function<void(const CommitOutcome&)>& done) {
  const Checkout checkout = at("--commits", Checkout::find);
  const Values commits = at("--commits", [&] { return commits_in(checkout, range); });
  for (RunRequest& request : requests) request.is_whole_project = false;
  const RunRequest& request = requests[0];
  Runner runner(request);
  const std::vector<Opened> subjects = with_workloads(runner.open(requests));
  const DeferredInterrupts deferred;
  std::optional<Worktree> tree(std::in_place, checkout, commits[0]);
  for (const Opened& one : subjects) tree->protect(one.subject->artifact);
  std::set<std::string> present;  // An earlier commit had these subjects.
  for (const std::string& commit : commits) {
    std::vector<Opened> wanted;
    std::set<std::int64_t> earlier;
    for (const Opened& one : subjects) {
      const std::int64_t number = run_at(runner.database(), commit, one);
      if (number == 0) wanted.push_back(one);
      if (number != 0) present.insert(one.subject->artifact.build.library);
      if (number != 0 && earlier.insert(number).second) {
        request.say(fmt::format("commit {:.8} has been run already", commit));
        done({commit, runner.read(number)});
      }
    }
    CommitOutcome outcome{commit};
    try {
      std::vector<Opened> built;
      for (const Opened& one : wanted) {
        const std::string& name = one.subject->artifact.build.library;
        if (auto own = build_at(commit, one, tree)) {
          built.push_back(std::move(*own));
          present.insert(name);
        } else if (present.contains(name)) {
          throw InputError("its build no longer makes " + name);
        }
      }
      if (built.empty() && !earlier.empty()) continue;
      if (built.empty()) throw InputError("its build makes none of the subjects");
      outcome.run = runner.start(std::move(built));
    } catch (const InputError& error) {
      outcome.problem = error.what();
    }
    done(outcome);
  }
}

}  // namespace opbench::harness

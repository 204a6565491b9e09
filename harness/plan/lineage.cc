#include "harness/plan/lineage.h"

#include <fmt/format.h>

#include "harness/system/git.h"
#include "results/store/ancestry.h"
#include "results/store/reader.h"

namespace opbench::harness {
namespace {

// Many commits give the same bytes, so an earlier run of a build is no proof that it is a copy. Its
// commit must also have given other bytes, or it must be stale and of no ancestor. Returns that
// run.
std::optional<results::RunHeading> find_true_origin(Database& database, const RunInfo& run,
                                                    const results::GitHistory& git,
                                                    const std::function<bool()>& is_stale) {
  std::optional<results::RunHeading> elsewhere;
  bool has_other_build = false;
  bool is_of_an_ancestor = false;
  for (const results::RunHeading& other : read_headings(database)) {
    if (other.library != run.build.library || other.command != "run" || !other.branch) continue;
    const bool is_here = other.place == place_of(run);
    if (other.build != run.build.hash) {
      has_other_build = has_other_build || (is_here && other.compiler == run.build.compiler);
      continue;
    }
    if (is_here) return std::nullopt;
    elsewhere = other;
    is_of_an_ancestor =
        is_of_an_ancestor || (!is_dirty(other) && !git.others.contains(other.commit));
  }
  return elsewhere && (has_other_build || (!is_of_an_ancestor && is_stale())) ? elsewhere
                                                                              : std::nullopt;
}

}  // namespace

// A script may lie elsewhere than the package that it times.
std::filesystem::path checkout_of(const RunRequest& request, const Subject& subject,
                                  const std::filesystem::path& origin) {
  const SubjectOptions& options = subject.stated_options;
  if (!request.checkout.empty()) return request.checkout;
  std::filesystem::path checkout = checkout_around(origin);
  for (const Dependency& package : subject.artifact.file.libraries) {
    if (checkout.empty() && !options.python.empty() && !package.origin.empty() &&
        !results::is_installed(package.origin))
      checkout = checkout_around(package.origin);
  }
  return checkout;
}

const results::GitHistory& Locator::locate(RunInfo& run, const RunRequest& request,
                                           const Subject& subject,
                                           const std::filesystem::path& origin) {
  const results::GitHistory& none = histories_.at("");
  if (run.git_commit.empty()) return none;
  const std::filesystem::path checkout = checkout_of(request, subject, origin);
  if (!histories_.contains(checkout))
    histories_[checkout] = history_of(checkout, read_commits(database_));
  const results::GitHistory& git = histories_[checkout];
  const auto other = run.git_dirty || !request.checkout.empty()
                         ? std::nullopt
                         : find_true_origin(database_, run, git, [&] {
                             return is_older_than_sources(origin, checkout);
                           });
  if (!other) {
    run.git_branch = revision_of(checkout).branch;
    return git;
  }
  request.say(fmt::format(
      "warning: {} is the build of run {}, from {:.8}{}, so it does not count for commit {:.8}",
      origin.string(), other->number, other->commit, is_dirty(*other) ? " with changes" : "",
      run.git_commit));
  run.git_commit.clear();
  return none;
}

Lineage place_run(Database& database, const RunInfo& run, const results::GitHistory& git) {
  if (run.git_branch)
    store_edges(database, edges_for(*read_ancestry(database), heading_of(run), git));
  return {read_ancestry(database), heading_of(run)};
}

void warn_of_presumption(const Lineage& lineage, const results::GitHistory& git, const Say& say) {
  std::set<std::string> ancestors;
  for (const results::Commit& commit : git.commits) ancestors.insert(commit.id);
  const results::RunHeading* latest = nullptr;
  for (const results::RunHeading& run : lineage.ancestry().runs()) {
    if (run.command != "run" || !lineage.contains(run.id)) continue;
    if (ancestors.contains(run.commit)) return;
    if (latest == nullptr) latest = &run;
  }
  if (latest == nullptr || ancestors.empty()) return;
  say(fmt::format(
      "warning: git knows no ancestor with a run of {}, so run {} is taken for one{}",
      latest->library, latest->number,
      git.is_shallow ? "; the clone is shallow, and `git fetch --unshallow` would tell" : ""));
}

}  // namespace opbench::harness

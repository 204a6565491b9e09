#include <sys/stat.h>

#include <fmt/format.h>

#include "harness/code/elf.h"
#include "harness/commits/cmake_recipe.h"
#include "harness/commits/provenance.h"
#include "harness/plan/side.h"
#include "results/store/folder.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

// Returns when the file was last written or replaced, whatever date it was given.
std::pair<std::int64_t, std::int64_t> change_time_of(const fs::path& file) {
  struct stat status {};
  stat(file.c_str(), &status);
  return {status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

void check_is_pure_python(const Side& script, const Checkout& checkout, const Worktree& tree) {
  for (const Dependency& package : script.subject->artifact.file.libraries) {
    const fs::path origin = fs::weakly_canonical(package.origin);
    if (!results::lies_in(origin, checkout.root) || results::is_installed(origin)) continue;
    std::vector<results::FolderFile> files = results::files_in(origin);
    files.push_back({"", origin});
    for (const auto& [name, path] : files) {
      if (!matches("*.so", path) && !matches("*.so.[0-9]*", path)) continue;
      if (exists(place_in(tree, checkout, path))) continue;
      throw InputError(fmt::format("{} loads {}, so give the command that builds that with --build",
                                   script.name, fs::proximate(path).string()));
    }
  }
}

// Throws if the two sides would time the same code although their sources differ.
void check_sides_differ(const Side& base, const Side& candidate, const Checkout& checkout,
                        const Worktree& tree) {
  const results::Artifact& ours = candidate.subject->artifact;
  if (const auto library = replaced_library(ours, base.subject->artifact); !library.empty()) {
    throw std::runtime_error(fmt::format(
        "the base's build replaced {}, which both sides would load; name it with --with", library));
  }
  const bool is_file_untouched = !results::lies_in(base.file, tree.path()) &&
                                 change_time_of(base.file) < change_time_of(tree.path() / ".git");
  if (!is_file_untouched || !ours.file.interpreter.empty() ||
      base.build.hash != candidate.build.hash)
    return;
  if (const Values changed = changed_sources(checkout, tree.path()); !changed.empty()) {
    throw std::runtime_error(fmt::format(
        "the base's build left {} as the candidate made it, though {} differs; build it inside "
        "the checkout",
        candidate.name, changed[0]));
  }
}

void report_defaults(const ChangedDefaults& defaults, const Side& base, const Side& candidate,
                     const RunRequest& request) {
  if (!defaults.hidden.empty() &&
      have_same_image(base.subject->artifact.file.path, candidate.subject->artifact.file.path))
    throw std::runtime_error("both sides are the same code: " + defaults.hidden[0]);
  for (const std::string& text : defaults.hidden) request.say("warning: " + text);
  for (const std::string& text : defaults.compared) request.say("note: " + text);
}

// Code that the builds have installed is the candidate's again, and the base has no copy of it.
VersionOf without_installed_code(const VersionOf& versions, const Worktree& tree) {
  const auto began = change_time_of(tree.path() / ".git");
  return [versions, began](const Case& c, const results::Inputs& today, Sorter& sorter) {
    Version version = versions(c, today, sorter);
    for (const auto& [path, kind, hash] : today) {
      if (kind == results::Input::Kind::kCode && change_time_of(path) >= began)
        insert_input(version.reference.inputs, {path, kind, ""});
    }
    return version;
  };
}

}  // namespace

Side side_of_commit(const std::string& word, const Side& candidate, const RunRequest& request,
                    std::optional<Worktree>& tree) {
  if (candidate.file.empty())
    throw InputError("a commit can be compared only with a file that is built from this checkout");
  const Checkout checkout = Checkout::find();
  const std::string commit = checkout.commit_of(word.substr(kCommitPrefix.size()));
  if (!tree) tree.emplace(checkout, commit);
  tree->check_out(commit);
  results::Artifact& ours = candidate.subject->artifact;
  tree->protect(ours);
  request.say(fmt::format("building commit {:.8}", commit));
  Recipe recipe{request.target.options.build, candidate.file,
                options_for_commits(*candidate.subject, checkout)};
  const bool is_plain_script =
      (!ours.file.interpreter.empty() || ElfFile(candidate.file).architecture.empty()) &&
      cmake_folder_of(candidate.file).empty();
  const bool is_by_cmake = recipe.command.empty() && !is_plain_script;
  if (is_by_cmake)
    recipe = recipe_from_cmake(*tree, checkout, candidate.file, ours, recipe.options);
  if (recipe.command.empty()) check_is_pure_python(candidate, checkout, *tree);

  auto subject = build_subject(*tree, checkout, recipe, request.schedule.processes);
  const results::Build build = subject->artifact.build;
  Side base{.name = fmt::format("{}{:.12}", kCommitPrefix, commit),
            .file = place_in(*tree, checkout, recipe.file),
            .build = build,
            .subject = std::move(subject),
            .versions = versions_in(tree->path(), checkout.root)};
  if (tree->has_installed()) base.versions = without_installed_code(base.versions, *tree);
  check_sides_differ(base, candidate, checkout, *tree);
  if (is_by_cmake)
    report_defaults(find_changed_defaults(*tree, checkout, candidate.file), base, candidate,
                    request);
  return base;
}

}  // namespace opbench::harness

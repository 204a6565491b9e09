#include "harness/commits/recipe.h"

#include <fmt/format.h>

#include "harness/commits/provenance.h"
#include "harness/subjects/kind.h"
#include "results/store/manifest.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

SubjectOptions options_in(Worktree& tree, const Checkout& checkout, const SubjectOptions& stated) {
  const auto place = [&](const fs::path& word) {
    return word.is_absolute() ? place_in(tree, checkout, word)
                              : (tree.path() / checkout.prefix / word).lexically_normal();
  };
  SubjectOptions options = relocate(stated, place);
  // A folder that git does not track, such as one of downloaded data, serves both sides.
  if (!stated.directory.empty() && is_directory(place(stated.directory)))
    options.directory = place(stated.directory);
  if (!options.python.empty()) options.python = tree.environment().interpreter_for(options.python);
  return options;
}

// LD_LIBRARY_PATH may lead into the checkout. Returns the worktree's counterparts of what it gave.
std::vector<Dependency> own_libraries(const Worktree& tree, const Checkout& checkout,
                                      const results::Artifact& built) {
  std::vector<Dependency> libraries;
  for (const Dependency& library : built.file.libraries) {
    const fs::path path = fs::weakly_canonical(fs::absolute(library.path).parent_path()) /
                          fs::path(library.path).filename();
    const fs::path own = tree.path() / path.lexically_relative(checkout.root);
    if (results::lies_in(path, checkout.root) && is_regular_file(own))
      libraries.push_back({library.name, own});
  }
  return libraries;
}

void check_packages(Worktree& tree, const Checkout& checkout, const fs::path& script,
                    const results::Artifact& built) {
  Values changed = changed_sources(checkout, tree.path());
  std::erase(changed, script.lexically_relative(tree.path()).string());
  for (const Dependency& package : built.file.libraries) {
    if (!results::is_installed(package.origin) ||
        results::lies_in(package.origin, tree.path().parent_path()) ||
        !is_installed_from(package, checkout, changed) || tree.environment().is_changed())
      continue;
    throw std::runtime_error(fmt::format(
        "the commit would run {}, which was installed from your checkout, whose sources differ; "
        "give a build command that installs the commit's, such as `pip install .`",
        package.origin));
  }
}

std::unique_ptr<Subject> build_and_open(Worktree& tree, const Checkout& checkout,
                                        const Recipe& recipe, const ProcessOptions& workers) {
  const fs::path file = place_in(tree, checkout, recipe.file);
  const bool is_script = is_python_kind(kind_of(file, recipe.options));
  SubjectOptions options = recipe.options;
  if (is_script && options.python.empty()) options.python = results::kDefaultPython;
  if (is_script) tree.environment().protect_packages_of(options.python);
  tree.expect(file);
  const auto date_of_users_file = [&] {
    std::error_code absent;
    return fs::last_write_time(recipe.file, absent);
  };
  const auto date = date_of_users_file();
  if (const std::string failure = tree.run(recipe.command); !failure.empty())
    throw InputError("the build " + failure);
  if (!fs::exists(file) && date_of_users_file() != date) {
    throw std::runtime_error(fmt::format(
        "the build of another commit wrote to your own {}, so build that again; give the command "
        "relative paths",
        recipe.file.string()));
  }
  if (!fs::exists(file)) {
    throw SubjectNotBuilt((recipe.command.empty() ? "the commit has no " : "the build made no ") +
                          tree.without_paths(recipe.file));
  }
  options = options_in(tree, checkout, options);
  auto subject = open_subject({file}, workers, options);
  if (is_script) {
    check_packages(tree, checkout, file, subject->artifact);
  } else if (const auto own = own_libraries(tree, checkout, subject->artifact); !own.empty()) {
    subject = open_subject({file, own}, workers, options);
  }
  // The next build may write to the same places.
  add_build(results::Archive(tree.beside("builds")), subject->artifact.file);
  return subject;
}

}  // namespace

fs::path place_in(const Worktree& tree, const Checkout& checkout, const fs::path& file) {
  const fs::path plain = fs::absolute(file).lexically_normal();
  const fs::path inner =
      (file.is_absolute() ? fs::weakly_canonical(plain) : plain).lexically_relative(checkout.root);
  if (*inner.begin() != "..") return tree.path() / inner;
  if (file.is_absolute()) return file;
  throw InputError(fmt::format(
      "{} lies outside the checkout; build inside it, or give absolute paths", file.string()));
}

SubjectOptions options_for_commits(const Subject& subject, const Checkout& checkout) {
  SubjectOptions options = subject.stated_options;
  if (options.python.empty()) return options;
  for (const Dependency& package : subject.artifact.file.libraries) {
    if (results::lies_in(fs::weakly_canonical(package.origin), checkout.root) &&
        !results::is_installed(package.origin))
      options.with.push_back(package.origin);
  }
  return options;
}

std::unique_ptr<Subject> build_subject(Worktree& tree, const Checkout& checkout,
                                       const Recipe& recipe, const ProcessOptions& workers) {
  std::unique_ptr<Subject> subject;
  try {
    subject = build_and_open(tree, checkout, recipe, workers);
  } catch (const InputError&) {
    // A caller may go on after this error. After any other, the worktree cleans up as it ends.
    tree.undo_installs();
    throw;
  }
  tree.undo_installs();
  if (!tree.has_installed() || subject->stated_options.python.empty()) return subject;
  // A script would run its installed packages where they lie, and those are the user's again.
  auto copy = open_subject(subject->artifact.file, workers, subject->stated_options);
  copy->artifact = subject->artifact;
  return copy;
}

std::string replaced_library(const results::Artifact& first, const results::Artifact& second) {
  for (const Dependency& then : first.dependencies) {
    const Dependency* now = find_named(second.dependencies, then.name);
    if (now != nullptr && now->path == then.path && now->hash != then.hash &&
        find_named(first.file.libraries, then.name) == nullptr)
      return then.path;
  }
  return "";
}

}  // namespace opbench::harness

#include "harness/commits/cmake_build.h"

#include <fmt/format.h>

#include "harness/commits/shell.h"
#include "results/report/units.h"
#include "results/store/archive.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t kLargestUntrackedSource = 1 << 20;

// Replaces the folder in each path of a text, where `wants` accepts the path that results.
template <class Wants>
std::string with_folder_replaced(std::string text, const std::string& from, const std::string& to,
                                 const Wants& wants) {
  if (from.empty()) return text;
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + 1)) {
    const std::size_t end = at + from.size();
    const std::string rest = text.substr(end, text.find_first_of("; ,:\"'", end) - end);
    if ((!rest.empty() && rest[0] != '/') || !wants(to + rest)) continue;
    text.replace(at, from.size(), to);
    at += to.size() - 1;
  }
  return text;
}

std::string with_folder_replaced(const std::string& text, const std::string& from,
                                 const std::string& to) {
  return with_folder_replaced(text, from, to, [](const std::string& /*path*/) { return true; });
}

bool names_an_output(const std::string& name) {
  return matches("*_OUTPUT_DIRECTORY*", name) || name.ends_with("_OUTPUT_PATH") ||
         name == "CMAKE_INSTALL_PREFIX" || name == "FETCHCONTENT_BASE_DIR";
}

bool is_from_the_command_line(const std::string& name, const CacheEntry& entry) {
  return entry.type == "UNINITIALIZED" || name == "CMAKE_TOOLCHAIN_FILE" ||
         (entry.type != "INTERNAL" && entry.help.starts_with("No help, variable specified"));
}

// A configure step may write among the sources, so it must not run in the checkout itself.
void copy_uncommitted(const Checkout& checkout, const fs::path& copy) {
  const fs::path& root = checkout.root;
  Values files = list_from_git(root, {"ls-files", "--others", "--exclude-standard", "-z"});
  std::erase_if(files, [&](const std::string& file) {
    const fs::path build = cmake_folder_of(root / file);
    return !is_regular_file(root / file) || file_size(root / file) > kLargestUntrackedSource ||
           (!build.empty() && results::lies_in(build, root));
  });
  for (const std::string& file :
       list_from_git(root, {"diff-index", "--name-only", "-z", "HEAD", "--"})) {
    files.push_back(file);
    if (!is_directory(root / file) || !exists(root / file / ".git")) continue;
    for (const std::string& inner :
         list_from_git(root / file, {"ls-files", "--recurse-submodules", "-z"}))
      files.push_back(fs::path(file) / inner);
  }
  for (const std::string& file : files) {
    fs::remove_all(copy / file);
    if (!exists(root / file)) continue;
    fs::create_directories((copy / file).parent_path());
    fs::copy(root / file, copy / file, fs::copy_options::copy_symlinks);
  }
}

}  // namespace

CMakeBuild::CMakeBuild(Checkout checkout, fs::path folder)
    : checkout_(std::move(checkout)),
      folder_(std::move(folder)),
      cache_(read_cmake_cache(folder_)) {
  // CMake keeps the links through which the user reached the checkout.
  fs::path root = value_in(cache_, "CMAKE_HOME_DIRECTORY");
  const std::string build = value_in(cache_, "CMAKE_CACHEFILE_DIR");
  if (!root.empty()) source_ = fs::weakly_canonical(root);
  while (root.has_relative_path() && fs::weakly_canonical(root) != checkout_.root)
    root = root.parent_path();
  for (auto& [name, entry] : cache_) {
    entry.value = with_folder_replaced(entry.value, build, folder_);
    if (root.has_relative_path())
      entry.value = with_folder_replaced(entry.value, root, checkout_.root);
  }
}

bool CMakeBuild::is_of_the_checkout() const { return results::lies_in(source_, checkout_.root); }

fs::path CMakeBuild::folder_in(const Worktree& tree) const {
  if (!results::lies_in(folder_, checkout_.root))
    return tree.beside("build-" + results::hash_text(folder_).substr(0, 8));
  return with_folder_replaced(folder_, checkout_.root, tree.path());
}

std::string CMakeBuild::configure_command(const Worktree& tree, const fs::path& folder,
                                          const CMakeCache& settings) const {
  using results::shell_word;
  std::string command =
      fmt::format("cmake -S {} -B {} -G {}",
                  shell_word(with_folder_replaced(source_, checkout_.root, tree.path())),
                  shell_word(folder), shell_word(value_in(cache_, "CMAKE_GENERATOR")));
  const fs::path build = folder_in(tree);
  for (const auto& [name, entry] : settings) {
    const bool is_output = names_an_output(name);
    // What git does not track, such as installed dependencies, stays where it is.
    const auto is_the_commits = [&](const std::string& path) {
      return is_output ||
             (fs::exists(path) && (build == tree.path() || !results::lies_in(path, build)));
    };
    std::string value = is_output ? with_folder_replaced(entry.value, folder_, build) : entry.value;
    value = with_folder_replaced(value, checkout_.root, tree.path(), is_the_commits);
    const std::string type = entry.type == "UNINITIALIZED" ? "" : ':' + entry.type;
    command += ' ' + shell_word(fmt::format("-D{}{}={}", name, type, value));
  }
  return command;
}

CMakeCache CMakeBuild::read_back(const Worktree& tree, const fs::path& folder) const {
  CMakeCache cache = read_cmake_cache(folder);
  for (auto& [name, entry] : cache) {
    entry.value = with_folder_replaced(with_folder_replaced(entry.value, folder, folder_),
                                       tree.path(), checkout_.root);
  }
  return cache;
}

// The copy of the checkout need not download what the build folder has.
CMakeCache CMakeBuild::fetched_sources() const {
  constexpr std::string_view kPrefix = "FETCHCONTENT_SOURCE_DIR_";
  CMakeCache sources;
  for (const auto& [name, entry] : cache_) {
    if (!name.starts_with(kPrefix) || !entry.value.empty()) continue;
    const fs::path source = fs::path(value_in(cache_, "FETCHCONTENT_BASE_DIR")) /
                            (lower(name.substr(kPrefix.size())) + "-src");
    if (exists(source)) sources[name] = {"PATH", source};
  }
  return sources;
}

// Returns the user's entries that have another value in a fresh cache, or else those it lacks.
CMakeCache CMakeBuild::lacking_in(const CMakeCache& fresh, const CMakeCache& passed,
                                  bool are_absent) const {
  CMakeCache entries;
  for (const auto& [name, entry] : cache_) {
    // What lies in the build folder was made from the present commit.
    const bool is_made = folder_ != source_ && !names_an_output(name) &&
                         with_folder_replaced(entry.value, folder_, "/") != entry.value;
    if (passed.contains(name) || entry.type == "INTERNAL" || entry.type == "STATIC" || is_made ||
        entry.value.ends_with("NOTFOUND") || fresh.contains(name) == are_absent)
      continue;
    // Only a download declares these, and the copy makes none.
    if (are_absent && (name.starts_with("FETCHCONTENT_") || name == "GIT_EXECUTABLE")) continue;
    if (!are_absent && fresh.at(name).value == entry.value) continue;
    entries[name] = entry;
    // CXX="ccache g++" is kept in two entries, which work only together.
    if (cache_.contains(name + "_ARG1")) entries.insert(*cache_.find(name + "_ARG1"));
  }
  return entries;
}

// A default may follow from another choice. Such a value comes back when it is removed.
void CMakeBuild::drop_derived(const Worktree& copy, CMakeChoices& choices) const {
  if (choices.chosen.size() < choices.given.size() + 2) return;
  const fs::path folder = folder_in(copy);
  for (const auto& [name, entry] : CMakeCache(choices.chosen)) {
    if (choices.given.contains(name) || name == "CMAKE_BUILD_TYPE" ||
        (name.starts_with("CMAKE_") && entry.type == "FILEPATH") ||
        matches("CMAKE_*_COMPILER*", name))
      continue;
    CMakeCache others = choices.chosen;
    others.erase(name);
    const std::string command =
        configure_command(copy, folder, others) + " -U " + results::shell_word(name);
    if (!run_in_shell(command, copy.path()).empty()) continue;
    const CMakeCache again = read_back(copy, folder);
    if (again.contains(name) && again.at(name).value == entry.value) choices.chosen = others;
  }
}

CMakeChoices CMakeBuild::find_choices() const {
  const Worktree copy(checkout_, checkout_.commit_of("HEAD"));
  copy_uncommitted(checkout_, copy.path());
  const fs::path folder = folder_in(copy);
  CMakeChoices choices;
  for (const auto& [name, entry] : cache_) {
    if (is_from_the_command_line(name, entry)) choices.given[name] = entry;
  }
  choices.chosen = choices.given;
  // Each round adds a choice, which may reveal further options.
  for (;;) {
    CMakeCache passed = choices.chosen;
    passed.merge(fetched_sources());
    fs::remove(folder / "CMakeCache.txt");
    fs::remove_all(folder / "CMakeFiles");
    const std::string failure = run_in_shell(configure_command(copy, folder, passed), copy.path());
    const CMakeCache fresh = read_back(copy, folder);
    for (const auto& entry : fresh) {
      if (!passed.contains(entry.first)) choices.defaults.insert(entry);
    }
    CMakeCache more = lacking_in(fresh, passed, false);
    if (more.empty()) more = lacking_in(fresh, passed, true);
    if (more.empty() && failure.empty()) break;
    if (more.empty()) {
      throw InputError(fmt::format(
          "the settings of {} cannot be told from the project's defaults, so give the command "
          "that builds it with --build; on a copy of your checkout, CMake {}",
          fs::proximate(folder_).string(), copy.without_paths(failure)));
    }
    choices.chosen.merge(more);
  }
  // A project that sets a default build type describes it in its own words. If the user's cache
  // lacks those, the user chose that same type.
  const CMakeCache last = read_cmake_cache(folder);
  if (const auto type = cache_.find("CMAKE_BUILD_TYPE");
      type != cache_.end() && last.contains(type->first) &&
      last.at(type->first).help != type->second.help)
    choices.chosen.insert(*type);
  drop_derived(copy, choices);
  return choices;
}

}  // namespace opbench::harness

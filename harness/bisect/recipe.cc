#include "harness/bisect/recipe.h"

#include <fstream>
#include <regex>
#include <thread>

#include <fmt/format.h>

#include "results/report/units.h"
#include "results/store/manifest.h"

namespace opbench::harness {

namespace fs = std::filesystem;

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

std::unique_ptr<Subject> build_subject(const Worktree& tree, const Checkout& checkout,
                                       const Recipe& recipe, const ProcessOptions& workers) {
  const fs::path file = place_in(tree, checkout, recipe.file);
  if (const std::string failure = tree.run(recipe.command); !failure.empty())
    throw InputError("the build " + failure);
  if (!fs::exists(file)) throw InputError("the build made no " + recipe.file.string());
  const auto place = [&](const fs::path& word) {
    return word.is_absolute() ? place_in(tree, checkout, word)
                              : (tree.path() / checkout.prefix / word).lexically_normal();
  };
  auto subject = open_subject({file}, workers, relocate(recipe.options, place));
  // The next build may write to the same places.
  add_build(results::Archive(tree.beside("builds")), subject->artifact.file);
  return subject;
}

Recipe recipe_from_cmake(const Worktree& tree, const Checkout& checkout, const fs::path& file,
                         const SubjectOptions& options) {
  using results::shell_word;
  const fs::path whole = fs::weakly_canonical(fs::absolute(file));
  fs::path folder = whole.parent_path();
  while (!fs::exists(folder / "CMakeCache.txt") && folder.has_relative_path())
    folder = folder.parent_path();
  std::string settings;
  fs::path source;
  std::ifstream cache(folder / "CMakeCache.txt");
  const std::regex entry("([^#/][^:]*):([A-Z]+)=(.*)");
  std::smatch match;
  for (std::string line; std::getline(cache, line);) {
    if (!std::regex_match(line, match, entry)) continue;
    if (match[1] == "CMAKE_HOME_DIRECTORY") source = place_in(tree, checkout, match[3].str());
    if (match[1] == "CMAKE_GENERATOR") settings += " -G " + shell_word(match[3]);
    // What lies in the build folder was made from the present commit.
    if (match[2] != "INTERNAL" && match[2] != "STATIC" && !line.ends_with("NOTFOUND") &&
        line.find(folder.string()) == std::string::npos)
      settings += ' ' + shell_word("-D" + line);
  }
  if (!source.string().starts_with(tree.path().string())) {
    throw InputError(
        fmt::format("{} is not of a CMake build of this checkout, so give the command that builds "
                    "it with --build",
                    file.string()));
  }
  const fs::path inside = place_in(tree, checkout, folder);
  const fs::path target = inside == folder ? tree.beside("build") : inside;
  return {
      fmt::format("cmake -S {0} -B {1}{2} && cmake --build {1} --parallel {3}", shell_word(source),
                  shell_word(target), settings, std::max(std::thread::hardware_concurrency(), 1U)),
      target / whole.lexically_relative(folder), options};
}

}  // namespace opbench::harness

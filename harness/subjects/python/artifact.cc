#include "harness/subjects/python/artifact.h"

#include <fmt/format.h>

#include "harness/subjects/artifact.h"
#include "harness/subjects/python/build.h"
#include "results/store/folder.h"
#include "results/store/manifest.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

void add_new(std::vector<Dependency>& list, Dependency dependency) {
  if (find_named(list, dependency.name) != nullptr) return;
  dependency.hash = results::hash_entry(dependency.path);
  dependency.origin = dependency.path;
  list.push_back(std::move(dependency));
}

Dependency package_at(const fs::path& path) { return {path.filename(), path}; }

// Returns the shared libraries that were loaded from outside every package.
std::vector<Dependency> loose_libraries(const Script& script) {
  Values places = script.packages;
  places.push_back(script.standard_library + "/lib-dynload");
  // A package of conda's has links to its libraries, and is archived with what they point to.
  Values linked;
  for (const std::string& package : script.packages) {
    for (const fs::path& library : libraries_in(package)) linked.push_back(library.filename());
  }
  std::vector<Dependency> libraries;
  for (const Dependency& library : script.loaded) {
    const std::string path = fs::path(library.path).lexically_normal();
    const auto holds_it = [&](const std::string& place) { return results::lies_in(path, place); };
    if (can_be_archived(library) && std::ranges::none_of(places, holds_it) &&
        !contains(linked, library.name))
      libraries.push_back({library.name, path});
  }
  return libraries;
}

}  // namespace

Wanted sort_wanted(const Values& words, const fs::path& script) {
  Wanted wanted;
  for (const std::string& word : words) {
    const fs::path path = path_of_wanted(word, script).lexically_normal();
    if (matches("*.so", word) || matches("*.so.[0-9]*", word)) {
      wanted.libraries.push_back(word);
    } else if (word.find('/') == std::string::npos && !word.ends_with(".py")) {
      if (!is_regular_file(path)) wanted.packages.push_back(trim(word));
    } else if (!exists(path)) {
      throw InputError(fmt::format("--with: there is no file {}", word));
    } else if (path.extension() == ".py" ||
               (is_directory(path) && !results::files_in(path).empty())) {
      wanted.packages.push_back(path.has_filename() ? path : path.parent_path());
    }
  }
  return wanted;
}

results::Artifact script_artifact(const BuildFile& file, const Script& script,
                                  const Values& wanted_libraries) {
  results::Artifact artifact{.build = {fs::path(file.origin).filename(), ""},
                             .file = file,
                             .max_threads = default_team(),
                             .kind = "a script",
                             .runs_apart = true};
  std::vector<Dependency>& own = artifact.file.libraries;
  std::vector<Dependency>& all = artifact.dependencies;
  const std::vector<Dependency> libraries = loose_libraries(script);
  for (const std::string& package : script.packages) add_new(own, package_at(package));
  for (const std::string& word : wanted_libraries) {
    if (const auto library = find_wanted(word, file.origin, script.loaded)) add_new(own, *library);
  }
  for (const Dependency& library : libraries) {
    if (fs::path(library.path).parent_path() == fs::path(file.origin).parent_path())
      add_new(own, library);
  }
  all = own;
  for (Dependency& entry : all) entry.path = entry.origin;
  add_new(all, {"python", script.interpreter});
  for (const Dependency& library : libraries) add_new(all, library);
  artifact.build.hash = hash_build(artifact.file);
  return artifact;
}

}  // namespace opbench::harness

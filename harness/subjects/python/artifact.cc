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
  list.push_back(std::move(dependency));
}

Dependency package_at(const fs::path& path) { return {path.filename(), path}; }

// Returns the shared libraries that were loaded from outside every package.
std::vector<Dependency> loose_libraries(const Script& script) {
  Values places = script.used;
  places.insert(places.end(), script.own.begin(), script.own.end());
  places.push_back(script.standard_library + "/lib-dynload");
  // A package of conda's has links to its libraries, and is archived with what they point to.
  Values linked;
  for (const std::string& package : script.own) {
    for (const fs::path& library : libraries_in(package)) linked.push_back(library.filename());
  }
  std::vector<Dependency> libraries;
  for (const Dependency& library : script.loaded) {
    if (can_be_archived(library) && !lies_in_any(library.path, places) &&
        !contains(linked, library.name))
      libraries.push_back({library.name, fs::path(library.path).lexically_normal()});
  }
  return libraries;
}

}  // namespace

Wanted sort_wanted(const Values& words, const fs::path& script) {
  Wanted wanted;
  for (const std::string& word : words) {
    if (matches("*.so", word) || matches("*.so.[0-9]*", word)) {
      wanted.libraries.push_back(word);
    } else if (word.find('/') == std::string::npos && !word.ends_with(".py")) {
      wanted.packages.push_back(trim(word));
    } else {
      fs::path path = fs::exists(word) ? fs::absolute(word) : script.parent_path() / word;
      path = path.lexically_normal();
      if (!exists(path)) throw InputError(fmt::format("--with: there is no file {}", word));
      if (!is_directory(path) && path.extension() != ".py")
        throw InputError(fmt::format("--with: {} is no package, module or shared library", word));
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
  for (const std::string& package : script.own) add_new(own, package_at(package));
  for (const std::string& word : wanted_libraries)
    add_new(own, find_wanted(word, file.origin, script.loaded));
  for (const Dependency& library : libraries) {
    if (fs::path(library.path).parent_path() == fs::path(file.origin).parent_path())
      add_new(own, library);
  }
  all = own;
  add_new(all, {"python", script.interpreter});
  for (const std::string& package : script.used) add_new(all, package_at(package));
  for (const Dependency& library : libraries) add_new(all, library);
  artifact.build.hash = hash_build(artifact.file);
  return artifact;
}

}  // namespace opbench::harness

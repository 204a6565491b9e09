#include "harness/subjects/artifact.h"

#include <fmt/ranges.h>

#include "harness/code/elf.h"
#include "results/store/manifest.h"

namespace opbench::harness {
namespace {

constexpr std::size_t kMostFlagBytes = 16384;

// What a library says of itself is of the file that registers its kernels, and a program says
// nothing. So each other command line that the build's files have noted follows, after " | ".
void add_compiler_notes(const BuildFile& file, results::Build& build) {
  CompilerNotes notes = read_compiler_notes(file.path);
  if (build.compiler.empty()) build.compiler = fmt::to_string(fmt::join(notes.compilers, " | "));
  for (const Dependency& library : file.libraries)
    notes.command_lines.merge(read_compiler_notes(library.path).command_lines);
  for (const std::string& line : notes.command_lines) {
    if (build.flags.size() + line.size() <= kMostFlagBytes)
      build.flags += (build.flags.empty() ? "" : " | ") + line;
  }
}

}  // namespace

std::filesystem::path path_of_wanted(const std::string& word,
                                     const std::filesystem::path& subject) {
  return absolute(std::filesystem::exists(word) ? std::filesystem::path(word)
                                                : subject.parent_path() / word);
}

std::optional<Dependency> find_wanted(const std::string& word, const std::filesystem::path& subject,
                                      const std::vector<Dependency>& loaded) {
  if (const Dependency* named = find_named(loaded, word);
      named != nullptr && !std::filesystem::exists(word))
    return *named;
  const std::filesystem::path file = path_of_wanted(word, subject);
  if (!std::filesystem::exists(file))
    throw InputError(fmt::format("--with: there is no file {}", word));
  if (ElfFile(file).kind != ElfFile::Kind::kSharedObject) return std::nullopt;
  for (const Dependency& dependency : loaded) {
    if (std::filesystem::equivalent(dependency.path, file)) return dependency;
  }
  return Dependency{file.filename(), file};
}

results::Artifact artifact_of(const BuildFile& origin, const std::vector<Dependency>& loaded,
                              results::Build build, const SubjectOptions& options) {
  results::Artifact artifact{std::move(build),
                             {std::filesystem::absolute(origin.path), origin.libraries}};
  std::vector<Dependency>& all = artifact.dependencies;
  std::vector<Dependency>& own = artifact.file.libraries;
  // A library that was given in another's place is known by that one's name.
  std::ranges::copy_if(loaded, std::back_inserter(all), [&](const Dependency& dependency) {
    return can_be_archived(dependency) &&
           std::ranges::count(own, dependency.path, &Dependency::path) == 0;
  });
  const auto add_own = [&](const Dependency& dependency) {
    if (find_named(own, dependency.name) == nullptr) own.push_back(dependency);
  };
  for (const std::string& word : options.with) {
    if (find_named(own, std::filesystem::path(word).filename()) != nullptr) continue;
    if (const auto library = find_wanted(word, artifact.file.path, all)) add_own(*library);
  }
  // The kernel starts the loader, so no other copy can take its place.
  for (const Dependency& dependency : all) {
    if (!results::is_of_the_system(dependency.path) && !dependency.name.starts_with("ld-"))
      add_own(dependency);
  }
  std::erase_if(all, [&](const Dependency& one) { return find_named(own, one.name) != nullptr; });
  for (auto* list : {&all, &own}) {
    for (Dependency& dependency : *list) dependency.hash = results::hash_file(dependency.path);
  }
  all.insert(all.end(), own.begin(), own.end());
  artifact.build.hash = hash_build(artifact.file);
  add_compiler_notes(artifact.file, artifact.build);
  if (!options.name.empty()) artifact.build.library = options.name;
  return artifact;
}

}  // namespace opbench::harness

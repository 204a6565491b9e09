#include "harness/commits/cmake_recipe.h"

#include <thread>

#include <fmt/format.h>

#include "harness/code/elf.h"
#include "harness/commits/cmake_build.h"
#include "harness/commits/provenance.h"
#include "harness/commits/shell.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

// Other targets may make its plug-ins, its child programs, or data that it finds in their folder.
bool may_need_other_targets(const std::string& file, const fs::path& folder) {
  const ElfFile elf(file);
  const ElfFile::Section* constants = elf.find(".rodata");
  if (constants == nullptr || elf.find(".dynsym") == nullptr) return true;
  const std::span<char> bytes = elf.bytes_of(*constants);
  return std::string_view(bytes.data(), bytes.size()).find(folder.string()) != std::string::npos ||
         std::ranges::any_of(elf.symbols(".dynsym"), [](const ElfFile::Symbol& symbol) {
           return symbol.name.starts_with("exec") || symbol.name.starts_with("posix_spawn") ||
                  contains({"dlopen", "dlmopen", "popen", "system"}, symbol.name);
         });
}

// A target is mostly called as its file is. Where the commit has no such target, all are built.
std::string build_command_for(const CMakeBuild& build, const fs::path& folder, const fs::path& file,
                              bool needs_all) {
  using results::shell_word;
  std::string command = "cmake --build " + shell_word(folder);
  if (std::getenv("CMAKE_BUILD_PARALLEL_LEVEL") == nullptr)
    command += fmt::format(" --parallel {}", std::max(std::thread::hardware_concurrency(), 1U));
  const Values types = split(value_in(build.cache(), "CMAKE_CONFIGURATION_TYPES"), ";");
  for (const fs::path& part : file.lexically_relative(folder)) {
    if (contains(types, part)) command += " --config " + shell_word(part);
  }
  std::string target = file.filename();
  if (matches("lib*.so*", target)) target = target.substr(3, target.rfind(".so") - 3);
  return fmt::format("if grep -qF {0} {1}; then {2} --target {3}; fi && {{ {4} || {2}; }}",
                     shell_word('/' + target + ".dir"),
                     shell_word(folder / "CMakeFiles/TargetDirectories.txt"), command,
                     shell_word(target), needs_all ? "false" : "test -e " + shell_word(file));
}

}  // namespace

Recipe recipe_from_cmake(Worktree& tree, const Checkout& checkout, const fs::path& file,
                         const results::Artifact& candidate, const SubjectOptions& options) {
  const fs::path folder = cmake_folder_of(file);
  const CMakeBuild build(checkout, folder);
  if (folder.empty() || !build.is_of_the_checkout()) {
    throw InputError(
        fmt::format("{} is not of a CMake build of this checkout, so give the command that builds "
                    "it with --build",
                    file.string()));
  }
  if (!tree.cmake_choices.contains(folder)) tree.cmake_choices[folder] = build.find_choices();
  const fs::path own_folder = build.folder_in(tree);
  const fs::path own_file =
      own_folder / fs::weakly_canonical(fs::absolute(file)).lexically_relative(folder);
  const bool needs_all = !options.with.empty() || !options.arguments.empty() ||
                         may_need_other_targets(candidate.file.path, folder) ||
                         std::ranges::any_of(candidate.file.libraries, [&](const Dependency& one) {
                           return may_need_other_targets(one.path, folder);
                         });
  return {build.configure_command(tree, own_folder, tree.cmake_choices.at(folder).chosen) + " && " +
              build_command_for(build, own_folder, own_file, needs_all),
          own_file, options};
}

ChangedDefaults find_changed_defaults(const Worktree& tree, const Checkout& checkout,
                                      const fs::path& file) {
  const fs::path folder = cmake_folder_of(file);
  const CMakeBuild build(checkout, folder);
  const CMakeChoices& choices = tree.cmake_choices.at(folder);
  ChangedDefaults changes;
  Values overridden;
  for (const auto& [name, entry] : build.read_back(tree, build.folder_in(tree))) {
    if (!entry.is_setting() || !build.cache().contains(name)) continue;
    const std::string& ours = build.cache().at(name).value;
    if (!choices.chosen.contains(name) && entry.value != ours) {
      changes.compared.push_back(fmt::format(
          R"({} defaults to "{}" at the base, and to "{}" here; if you chose that, give --build)",
          name, entry.value, ours));
    }
    if (choices.defaults.contains(name) && choices.defaults.at(name).value != ours)
      overridden.push_back(name);
  }
  const auto is_cmake = [](const std::string& source) { return matches("*cmake*", source); };
  if (overridden.empty() || std::ranges::none_of(changed_sources(checkout, tree.path()), is_cmake))
    return changes;

  // A failure still leaves the defaults that were declared until then.
  const Worktree plain(checkout, tree.git({"rev-parse", "HEAD"}));
  const fs::path fresh = build.folder_in(plain);
  run_in_shell(build.configure_command(plain, fresh, choices.given), plain.path());
  const CMakeCache theirs = build.read_back(plain, fresh);
  for (const std::string& name : overridden) {
    if (!theirs.contains(name) || theirs.at(name).value != build.cache().at(name).value) continue;
    changes.hidden.push_back(fmt::format(
        R"({} has {}="{}", the base's default, though the default is now "{}"; configure it )"
        "afresh, or give --build if you chose that",
        fs::proximate(folder).string(), name, theirs.at(name).value,
        choices.defaults.at(name).value));
  }
  return changes;
}

}  // namespace opbench::harness

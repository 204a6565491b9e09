#include "harness/project/cmake_project.h"

#include <fmt/ranges.h>

#include "harness/commits/cmake_build.h"
#include "harness/commits/shell.h"
#include "harness/project/cmake_targets.h"
#include "harness/project/own_files.h"
#include "harness/system/text_file.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

using results::shell_word;
using CMakeSettings = std::map<std::string, std::string>;

bool matches_any(const Values& patterns, const std::string& name) {
  return std::ranges::any_of(patterns, [&](const auto& pattern) { return matches(pattern, name); });
}

bool is_true_in_cmake(const std::string& value) {
  return contains({"1", "on", "true", "y", "yes"}, lower(value));
}

// Returns the values that turn on, or off, each switch that is about one of these things.
CMakeSettings switches_for(const CMakeCache& cache, const Values& patterns, bool on) {
  CMakeSettings settings;
  for (const auto& [name, entry] : cache) {
    const bool is_of_a_dependency =
        matches_any({"BENCHMARK_ENABLE_*", "BENCHMARK_USE_*", "BENCHMARK_BUILD_32_BITS", "*_WERROR",
                     "BENCHMARK_DOWNLOAD_*", "*INSTALL*", "gtest_*", "gmock_*", "FETCHCONTENT_*"},
                    name);
    if (entry.type != "BOOL" || !matches_any(patterns, name) || is_of_a_dependency) continue;
    const bool value =
        on != matches_any({"*DISABLE*", "*SKIP*", "*WITHOUT*", "*_NO_*", "NO_*"}, name);
    if (is_true_in_cmake(entry.value) != value) settings[name] = value ? "ON" : "OFF";
  }
  return settings;
}

CMakeSettings benchmark_switches(const CMakeCache& cache) {
  return switches_for(cache, {"*BENCH*", "*_PERF", "*_PERF_TEST*", "*PERFORMANCE*"}, true);
}

CMakeSettings test_switches(const CMakeCache& cache, bool on) {
  return switches_for(cache, {"*_TEST", "*_TESTS", "*_TESTING", "*UNITTEST*", "TESTS"}, on);
}

// This tries settings in one build folder, and keeps the best.
class OptionSearch {
 public:
  OptionSearch(const fs::path& root, const fs::path& source, const std::set<fs::path>& own,
               CMakeSettings settings)
      : root_(root),
        source_(source),
        folder_((fs::path(kOwnBuildFolder) / source / "").lexically_normal().parent_path()),
        own_(own),
        best_{std::move(settings)} {
    ask_for_targets(root_ / folder_);
    best_ = attempt(best_.settings, true);
    try_benchmarks();
    // Tests take long to build, and may need what is not there.
    const CMakeSettings off = test_switches(best_.cache, false);
    if (!off.empty() && (!best_.found.empty() || !best_.failure.empty()) &&
        keep_if(off, std::greater_equal()) && best_.found.empty())
      try_benchmarks();
    // Some projects count their benchmarks among their tests.
    if (CMakeSettings on = test_switches(best_.cache, true); best_.found.empty() && !on.empty()) {
      on.merge(benchmark_switches(best_.cache));
      keep_if(on, std::greater());
    }
    // The folder must be as the command makes it from nothing.
    if (attempts_ > 1 && !best_.found.empty()) best_ = attempt(best_.settings, true);
  }

  const std::string& failure() const { return best_.failure; }

  std::vector<FoundSubject> subjects() const {
    std::vector<FoundSubject> found = best_.found;
    const std::string command = configure_command(best_.settings) + " && " + build_command();
    for (FoundSubject& subject : found) subject.build = command;
    return found;
  }

 private:
  struct Attempt {
    CMakeSettings settings;
    std::string failure = {};
    CMakeCache cache = {};
    std::vector<FoundSubject> found = {};
  };

  std::string configure_command(const CMakeSettings& settings) const {
    std::string command =
        fmt::format("cmake -S {} -B {}", shell_word(source_), shell_word(folder_));
    if (!has_make_) command += " -G Ninja";
    for (const auto& [name, value] : settings) {
      // A file of the project must be that of whichever commit is being built.
      const fs::path inner = fs::path(value).lexically_relative(root_);
      const auto next = own_.lower_bound(inner);
      const bool is_own =
          results::lies_in(value, root_) && next != own_.end() && results::lies_in(*next, inner);
      command += fmt::format(" -D{}={}", shell_word(name),
                             is_own ? "\"$PWD\"/" + shell_word(inner) : shell_word(value));
    }
    return command;
  }

  // Another commit may lack a target, so only those that CMake lists there are named.
  std::string build_command() const {
    std::string command =
        fmt::format("cmake --build {} --parallel \"$(nproc)\"", shell_word(folder_));
    if (best_.cache.contains("CMAKE_CONFIGURATION_TYPES")) command += " --config Release";
    const bool may_be_left_out = std::ranges::any_of(own_, [&](const fs::path& file) {
      return matches_any({"*CMakeLists.txt", "*.cmake"}, file) &&
             text_of_file(root_ / file).find("EXCLUDE_FROM_ALL") != std::string::npos;
    });
    if (!may_be_left_out) return command;
    command += fmt::format(" --target all $(sed 's|.*/||; s|.dir$||' {} | grep -Fx",
                           shell_word(folder_ / "CMakeFiles/TargetDirectories.txt"));
    for (const FoundSubject& subject : best_.found) command += " -e " + shell_word(subject.name);
    return command + ')';
  }

  // Keeping the cache saves its slow checks. The settings of the last attempt are taken out of it.
  Attempt attempt(const CMakeSettings& settings, bool is_fresh) {
    std::string command = configure_command(settings);
    if (is_fresh) fs::remove(root_ / folder_ / "CMakeCache.txt");
    for (const auto& [name, value] : std::exchange(last_settings_, settings)) {
      if (!settings.contains(name)) command += " -U " + shell_word(name);
    }
    ++attempts_;
    Attempt result{settings, run_in_shell(command, root_), read_cmake_cache(root_ / folder_)};
    if (result.failure.empty()) result.found = read_benchmark_targets(root_, root_ / folder_, own_);
    return result;
  }

  // `is_better` compares the numbers of benchmarks, with and without the further settings.
  bool keep_if(CMakeSettings settings,
               const std::function<bool(std::size_t, std::size_t)>& is_better) {
    settings.merge(CMakeSettings(best_.settings));
    Attempt next = attempt(settings, false);
    if (!next.failure.empty()) {
      // This is then the best account of why nothing was found.
      if (best_.found.empty() && best_.failure.empty()) best_.failure = next.failure;
      return false;
    }
    if (!is_better(next.found.size(), best_.found.size())) return false;
    best_ = std::move(next);
    return true;
  }

  // A switch that is kept may reveal further ones.
  void try_benchmarks() {
    for (const auto& [name, value] : benchmark_switches(best_.cache)) {
      if (!keep_if({{name, value}}, std::greater())) continue;
      try_benchmarks();
      return;
    }
  }

  fs::path root_;
  fs::path source_;
  fs::path folder_;
  const std::set<fs::path>& own_;
  bool has_make_ = output_of({"make", "--version"}).has_value();
  int attempts_ = 0;
  CMakeSettings last_settings_;
  Attempt best_;
};

// Returns the build folders of the project, such as build and out/release.
std::vector<fs::path> build_folders_of(const fs::path& root, const fs::path& source) {
  std::vector<fs::path> folders;
  fs::recursive_directory_iterator item(root, fs::directory_options::skip_permission_denied);
  for (; item != end(item); ++item) {
    const fs::path& path = item->path();
    const bool is_ours = path == root / kOwnBuildFolder;
    if (item.depth() >= 2 || is_ours) item.disable_recursion_pending();
    const fs::path home = value_in(read_cmake_cache(path), "CMAKE_HOME_DIRECTORY");
    if (std::error_code absent; !is_ours && fs::equivalent(home, root / source, absent))
      folders.push_back(path);
  }
  std::ranges::sort(folders);
  return folders;
}

}  // namespace

std::vector<FoundSubject> discover_in_cmake(const Checkout& checkout, const fs::path& source,
                                            const std::set<fs::path>& own,
                                            const std::function<void(const std::string&)>& say) {
  const fs::path& root = checkout.root;
  const CMakeSettings release{{"CMAKE_BUILD_TYPE", "Release"}};
  say(fmt::format("configuring {} in {}", (source / "CMakeLists.txt").lexically_normal().string(),
                  kOwnBuildFolder));
  const OptionSearch plain(root, source, own, release);
  if (auto found = plain.subjects(); !found.empty()) return found;

  // The project may need what the user has told CMake before, such as where a dependency is.
  for (const fs::path& folder : build_folders_of(root, source)) {
    say("configuring it with the settings of " + fs::proximate(folder).string());
    CMakeSettings settings = release;
    const CMakeChoices choices = CMakeBuild(checkout, folder).find_choices();
    for (const auto& [name, entry] : choices.chosen) {
      if (!matches_any({"CMAKE_MAKE_PROGRAM", "*_OUTPUT_*", "CMAKE_CONFIGURATION_TYPES"}, name))
        settings.emplace(name, entry.value);
    }
    if (auto found = OptionSearch(root, source, own, settings).subjects(); !found.empty())
      return found;
  }
  if (plain.failure().empty()) return {};
  const bool lacks_submodules =
      ('\n' + ask_git(root, {"submodule", "status", "--recursive"}).value_or("")).find("\n-") !=
      std::string::npos;
  throw InputError(fmt::format(
      "CMake {}\n{}", plain.failure(),
      lacks_submodules
          ? "Some submodules are empty; run `git submodule update --init --recursive`."
          : "Configure a build folder as the project needs, and its settings are used."));
}

}  // namespace opbench::harness

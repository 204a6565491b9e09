#include "harness/project/discover.h"

#include <regex>

#include <fmt/format.h>

#include "harness/code/elf.h"
#include "harness/project/cmake_project.h"
#include "harness/project/own_files.h"
#include "harness/subjects/kind.h"
#include "harness/system/text_file.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

bool declares_cases(const std::string& script) {
  if (script.find("opbench") == std::string::npos) return false;
  const std::regex renaming(R"(import opbench as (\w+))");
  Values decorators{"@opbench.case"};
  for (const std::string& line : results::lines_in(script)) {
    const std::string text = trim(line);
    if (std::smatch match; std::regex_match(text, match, renaming))
      decorators.push_back('@' + match.str(1) + ".case");
    if (text.starts_with("from opbench import")) decorators.emplace_back("@case");
    if (contains(decorators, text.substr(0, text.find_first_of("( #")))) return true;
  }
  return false;
}

std::vector<FoundSubject> find_scripts(const fs::path& root, const std::set<fs::path>& own) {
  std::vector<FoundSubject> found;
  for (const fs::path& file : own) {
    const bool is_test = matches("test_*", file.filename()) || matches("*_test.py", file);
    if (file.extension() == ".py" && !is_test && declares_cases(text_of_file(root / file)))
      found.push_back({FoundSubject::Kind::kScript, file});
  }
  return found;
}

// Tests with benchmarks are gated by their folder. One beside the project's root is gated alone.
std::vector<FoundSubject> find_python_suites(const fs::path& root, const std::set<fs::path>& own) {
  std::vector<FoundSubject> found;
  std::set<fs::path> tests;
  for (const fs::path& file : own) {
    const bool is_test = matches("test_*", file.filename()) || matches("*_test.py", file);
    if (is_test && kind_of_source(root / file) == "pytest")
      tests.insert(file.has_parent_path() ? file.parent_path() : file);
    if (!matches("asv.conf.json*", file.filename())) continue;
    const fs::path folder = file.parent_path() / "benchmarks";
    if (file.has_parent_path() || is_directory(root / folder))
      found.push_back(
          {FoundSubject::Kind::kAsv, file.has_parent_path() ? file.parent_path() : folder});
  }
  for (const fs::path& place : tests) {
    if (found.empty() || !results::lies_in(place, found.back().file))
      found.push_back({FoundSubject::Kind::kPytest, place});
  }
  return found;
}

// Returns the outermost folders with a CMake project. Those within are its parts or its examples.
std::vector<fs::path> find_cmake_projects(const fs::path& root, const std::set<fs::path>& own) {
  if (own.contains("CMakeLists.txt")) return {"."};
  std::vector<fs::path> projects;
  for (const fs::path& file : own) {
    if (file.filename() != "CMakeLists.txt") continue;
    bool is_inner = false;
    for (fs::path outer = file.parent_path().parent_path(); !outer.empty();
         outer = outer.parent_path())
      is_inner = is_inner || own.contains(outer / "CMakeLists.txt");
    if (!is_inner && matches("*cmake_minimum_required*", text_of_file(root / file)))
      projects.push_back(file.parent_path());
  }
  return projects;
}

// A stripped static program still has the name of the flag that lists its benchmarks.
std::optional<FoundSubject::Kind> kind_of_binary(const fs::path& file) {
  const ElfFile elf(file);
  const bool is_program = elf.kind == ElfFile::Kind::kExecutable;
  if (!is_program && elf.kind != ElfFile::Kind::kSharedObject) return std::nullopt;
  for (const ElfFile::Symbol& symbol : elf.symbols(".dynsym")) {
    if (!is_program && symbol.is_defined && symbol.name == "opbench_library_v1")
      return FoundSubject::Kind::kLibrary;
    if (is_program && matches("_ZN9benchmark*RegisterBenchmarkInternal*", symbol.name))
      return FoundSubject::Kind::kProgram;
  }
  if (!is_program || !elf.has_constant("[--benchmark_list_tests=")) return std::nullopt;
  return FoundSubject::Kind::kProgram;
}

// These were built by something other than CMake. Only a Makefile's command can be guessed.
std::vector<FoundSubject> find_binaries(const fs::path& root, const std::set<fs::path>& own) {
  std::vector<FoundSubject> found;
  fs::recursive_directory_iterator item(root, fs::directory_options::skip_permission_denied);
  for (; item != end(item); ++item) {
    const fs::path& path = item->path();
    const fs::path file = path.lexically_relative(root);
    std::error_code unreadable;
    if (item->is_symlink() || is_third_party(file) || matches(".*", path.filename()) ||
        matches("*.libraries", path) || results::is_environment(path) ||
        exists(path / ".git", unreadable) || exists(path / "CMakeCache.txt", unreadable)) {
      item.disable_recursion_pending();
    } else if (item->is_regular_file() && !own.contains(file)) {
      if (const auto kind = kind_of_binary(path)) found.push_back({*kind, file});
    }
  }
  std::ranges::sort(found, {}, &FoundSubject::file);
  if (!own.contains("Makefile") && !own.contains("GNUmakefile") && !own.contains("makefile"))
    return found;
  // The default goal may leave a benchmark out, and a benchmark may have no rule of its own name.
  for (FoundSubject& subject : found) {
    subject.build = fmt::format(R"sh(make -j "$(nproc)" && make -j "$(nproc)" {})sh",
                                results::shell_word(subject.file));
  }
  return found;
}

// A name is the one that `run --program` or `run --lib` would give, unless two would share it.
void give_names(std::vector<FoundSubject>& subjects) {
  std::map<std::string, int> counts;
  for (FoundSubject& subject : subjects) {
    subject.name = subject.file.filename();
    if (subject.kind == FoundSubject::Kind::kLibrary && matches("lib?*.so", subject.name))
      subject.name = subject.file.stem().string().substr(3);
    ++counts[subject.name];
  }
  for (FoundSubject& subject : subjects) {
    if (counts[subject.name] == 1) continue;
    subject.name = results::lies_in(subject.file, kOwnBuildFolder)
                       ? subject.file.lexically_relative(kOwnBuildFolder)
                       : subject.file;
  }
}

}  // namespace

std::vector<FoundSubject> discover_subjects(const Checkout& checkout,
                                            const std::function<void(const std::string&)>& say) {
  const std::set<fs::path> own = own_files(checkout.root);
  std::vector<FoundSubject> found;
  // An extension module's project may configure only under pip, and have no benchmark anyway.
  const bool may_need_cmake = std::ranges::any_of(own, [&](const fs::path& file) {
    return (file.filename() == "CMakeLists.txt" || file.extension() == ".cmake") &&
           matches("*bench*", text_of_file(checkout.root / file));
  });
  for (const fs::path& source : find_cmake_projects(checkout.root, own)) {
    try {
      std::ranges::move(discover_in_cmake(checkout, source, own, say), std::back_inserter(found));
    } catch (const InputError&) {
      if (may_need_cmake) throw;
    }
  }
  if (found.empty()) found = find_binaries(checkout.root, own);
  std::ranges::move(find_scripts(checkout.root, own), std::back_inserter(found));
  std::ranges::move(find_python_suites(checkout.root, own), std::back_inserter(found));
  give_names(found);
  return found;
}

}  // namespace opbench::harness

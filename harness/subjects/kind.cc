#include "harness/subjects/kind.h"

#include <unistd.h>

#include <fstream>
#include <map>

#include "harness/code/elf.h"
#include "harness/names.h"
#include "results/store/folder.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

// A stripped static program still has the names of its flags.
bool has_catch2(const ElfFile& elf) {
  const auto is_of_it = [](const ElfFile::Symbol& one) {
    return one.name.starts_with("_ZN5Catch");
  };
  return !elf.has_constant("--benchmark_list_tests") &&
         (elf.has_constant("--benchmark-no-analysis") ||
          std::ranges::any_of(elf.symbols(".dynsym"), is_of_it));
}

std::string kind_of_folder(const fs::path& folder) {
  if (exists(folder / "asv.conf.json") || exists(folder / "asv.conf.jsonc")) return "asv";
  std::map<std::string, int> files;
  for (const results::FolderFile& file : results::files_in(folder))
    ++files[kind_of_source(file.path)];
  return files["asv"] > files["pytest"] ? "asv" : files["pytest"] > 0 ? "pytest" : "";
}

}  // namespace

std::string parse_kind(const std::string& text) {
  return std::string(kKinds[choose(text, kKinds)]);
}

bool is_python_kind(const std::string& kind) { return contains({"script", "pytest", "asv"}, kind); }

std::string kind_of_source(const fs::path& file) {
  if (file.extension() != ".py") return "";
  bool has_tests = false;
  bool has_fixture = false;
  bool has_timings = false;
  std::ifstream source(file);
  for (std::string line; std::getline(source, line);) {
    line = trim(line);
    if (matches("*import opbench*", line) || line.starts_with("from opbench")) return "";
    has_tests = has_tests || line.starts_with("def test") || line.starts_with("def bench");
    for (const char* use :
         {"*benchmark(*", "*benchmark.pedantic(*", "*mark.benchmark*", "@benchmark"})
      has_fixture = has_fixture || matches(use, line);
    for (const char* start :
         {"def time_", "def peakmem_", "def mem_", "def track_", "def timeraw_"})
      has_timings = has_timings || line.starts_with(start);
  }
  return has_tests && has_fixture ? "pytest" : has_timings ? "asv" : "";
}

std::string recognise(const fs::path& path) {
  if (is_directory(path)) return kind_of_folder(path);
  const ElfFile elf(path);
  if (elf.kind == ElfFile::Kind::kExecutable)
    return has_catch2(elf) ? "catch2" : "google-benchmark";
  if (!elf.architecture.empty() || path.extension() != ".py") return "";
  return kind_of_source(path) == "pytest" ? "pytest" : "script";
}

fs::path find_command(const fs::path& word) {
  const char* folders = std::getenv("PATH");
  if (word.has_parent_path() || is_regular_file(word) || folders == nullptr) return word;
  for (const fs::path folder : split(folders, ":")) {
    if (is_regular_file(folder / word) && access((folder / word).c_str(), X_OK) == 0)
      return absolute(folder / word);
  }
  return word;
}

std::string name_of_path(const fs::path& path) {
  return (absolute(path) / "").lexically_normal().parent_path().filename();
}

}  // namespace opbench::harness

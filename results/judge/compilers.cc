#include "results/judge/compilers.h"

#include <array>
#include <set>

#include <fmt/ranges.h>

#include "results/cases/words.h"

namespace opbench::results {
namespace {

struct CompilerMark {
  const char* text;  // A recorded line holds this, in any letter case.
  const char* family;
};

// The first that is found counts. Several compilers are built on Clang, and a program has start-up
// files from GCC, whichever compiler built the rest.
constexpr auto kCompilerMarks = std::to_array<CompilerMark>(
    {{"rustc", "Rust"}, {"intel(r)", "Intel"}, {"clang", "Clang"}, {"gcc", "GCC"}});

// Parentheses hold a distribution's suffix, or the address of the sources.
std::string without_parentheses(const std::string& line) {
  std::string rest;
  for (int depth = 0; const char c : line) {
    if (c == '(') ++depth;
    if (depth == 0) rest += c;
    if (c == ')' && depth > 0) --depth;
  }
  return rest;
}

// An old Clang calls itself "4.2.1 Compatible Clang 7.0.1", so the last release counts.
std::vector<int> release_in(const std::string& line) {
  std::vector<int> release;
  for (const std::string& word : split(without_parentheses(line), " ")) {
    std::vector<int> numbers;
    for (const std::string& part :
         split(word.substr(0, word.find_first_not_of("0123456789.")), "."))
      if (const auto number = parse_number<int>(part)) numbers.push_back(*number);
    if (numbers.size() > 1) release = numbers;
  }
  return release;
}

struct RecordedCompiler {
  std::string family;
  std::set<std::vector<int>> releases;
};

RecordedCompiler read_compiler(const std::string& recorded) {
  const Values lines = split(lower(recorded), " | ");
  for (const auto& [text, family] : kCompilerMarks) {
    RecordedCompiler found;
    for (const std::string& line : lines) {
      // A linker notes itself too, and may name the toolchain that it came with.
      if (line.find(text) == std::string::npos || line.starts_with("linker:")) continue;
      found.family = family;
      if (const auto release = release_in(line); !release.empty()) found.releases.insert(release);
    }
    if (!found.family.empty()) return found;
  }
  return {};
}

}  // namespace

std::string compiler_family(const std::string& recorded) { return read_compiler(recorded).family; }

std::string compiler_name(const std::string& recorded) {
  const RecordedCompiler compiler = read_compiler(recorded);
  Values releases;
  for (const std::vector<int>& release : compiler.releases)
    releases.push_back(fmt::to_string(fmt::join(release, ".")));
  return trim(fmt::format("{} {}", compiler.family, fmt::join(releases, " and ")));
}

bool are_other_compilers(const std::string& first, const std::string& second) {
  if (first == second) return false;
  const std::string a = compiler_name(first);
  const std::string b = compiler_name(second);
  return !a.empty() && !b.empty() && a != b;
}

std::string blame_compiler(const std::string& baseline, const std::string& candidate) {
  if (!are_other_compilers(baseline, candidate)) return "";
  return fmt::format("the likely cause is the compiler, which changed from {} to {}",
                     compiler_name(baseline), compiler_name(candidate));
}

}  // namespace opbench::results

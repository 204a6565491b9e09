#include "results/explain/build_changes.h"

#include <iterator>
#include <sstream>

#include <fmt/ranges.h>

namespace opbench::results {
namespace {

using Words = std::set<std::string>;

Words minus(const Words& these, const Words& those) {
  Words rest;
  std::ranges::set_difference(these, those, std::inserter(rest, rest.end()));
  return rest;
}

// Warnings, paths and debugging information change no instruction.
bool shapes_code(const std::string& word) {
  const auto starts = [&](const char* start) { return word.starts_with(start); };
  return std::ranges::any_of(std::array{"-O", "-f", "-m", "-D", "-U", "-std=", "--param"},
                             starts) &&
         !starts("-frecord") && !starts("-fdiagnostics") && !starts("-frandom-seed") &&
         word.find("prefix-map") == std::string::npos;
}

// Of a command line's levels of optimisation, only the last counts.
Words flags_of(const Words& command_lines) {
  Words flags;
  for (const std::string& line : command_lines) {
    std::istringstream words(line);
    std::string level;
    for (std::string word; words >> word;) {
      if (word.starts_with("-O")) level = word;
      if (shapes_code(word) && word != level) flags.insert(word);
    }
    if (!level.empty()) flags.insert(level);
  }
  return flags;
}

Words names_in(const std::map<std::string, std::string>& libraries) {
  Words names;
  for (const auto& entry : libraries) names.insert(entry.first);
  return names;
}

void mention_change(Values& phrases, const char* what, const Words& before, const Words& now,
                    const char* separator) {
  const Words gained = minus(now, before);
  const Words lost = minus(before, now);
  if (!gained.empty())
    phrases.push_back(fmt::format("its {} gained {}", what, fmt::join(gained, separator)));
  if (!lost.empty()) {
    phrases.push_back(fmt::format("{} lost {}",
                                  gained.empty() ? std::string("its ") + what : "they",
                                  fmt::join(lost, separator)));
  }
}

// A program has start-up code from GCC, whichever compiler built the rest.
void mention_compilers(Values& phrases, const std::string& what, const Words& before,
                       const Words& now) {
  const Words gained = minus(now, before);
  const Words lost = minus(before, now);
  if (!gained.empty() && !before.empty()) {
    phrases.push_back(fmt::format("{} was compiled by {}, and its baseline by {}", what,
                                  fmt::join(gained, " and "),
                                  fmt::join(lost.empty() ? before : lost, " and ")));
  }
  if (gained.empty() && !lost.empty() && !now.empty())
    phrases.push_back(
        fmt::format("{} is no longer compiled by {}", what, fmt::join(lost, " and ")));
}

}  // namespace

Values build_changes(const Profile& baseline, const Profile& candidate,
                     const std::string& suspect) {
  Values phrases;
  for (const auto& [package, version] : candidate.versions) {
    const auto old = baseline.versions.find(package);
    if (old != baseline.versions.end() && old->second != version)
      phrases.push_back(fmt::format("{} went from {} to {}", package, old->second, version));
  }
  mention_change(phrases, "packages", names_in(baseline.versions), names_in(candidate.versions),
                 ", ");
  const std::size_t others = phrases.size();
  mention_compilers(phrases, "it", baseline.compilers, candidate.compilers);
  for (const auto& [file, compilers] : candidate.compilers_by_file) {
    if (phrases.size() == others && baseline.compilers_by_file.contains(file))
      mention_compilers(phrases, file, baseline.compilers_by_file.at(file), compilers);
  }
  // A build that records no flags says nothing of them.
  if (!baseline.command_lines.empty() && !candidate.command_lines.empty()) {
    const Words before = minus(baseline.command_lines, candidate.command_lines);
    const Words now = minus(candidate.command_lines, baseline.command_lines);
    mention_change(phrases, "flags", flags_of(before.empty() ? baseline.command_lines : before),
                   flags_of(now.empty() || before.empty() ? candidate.command_lines : now), " ");
  }
  mention_change(phrases, "own libraries", names_in(baseline.libraries),
                 names_in(candidate.libraries), ", ");
  if (baseline.libraries.contains(suspect) && candidate.libraries.contains(suspect) &&
      baseline.libraries.at(suspect) != candidate.libraries.at(suspect))
    phrases.push_back(
        fmt::format("the time is lost in its shared library {}, which has changed", suspect));
  return phrases;
}

}  // namespace opbench::results

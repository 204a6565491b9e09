#include "harness/system/git.h"

#include <fmt/ranges.h>

#include "harness/system/checkout.h"
#include "harness/system/cmake_cache.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

Values lines_from(const std::optional<std::string>& text) {
  return text.value_or("").empty() ? Values() : split(*text, "\n");
}

// Returns those of the commits that `git rev-list` lists for them, with these options. A partial
// clone must not fetch the ones that it lacks.
std::set<std::string> listed_among(const fs::path& checkout, const Values& commits, Values words) {
  words.insert(words.begin(), {"rev-list", "--missing=allow-any", "--ignore-missing"});
  std::ranges::copy_if(commits, std::back_inserter(words), [](const std::string& commit) {
    return commit.find_first_not_of("0123456789abcdef") == std::string::npos;
  });
  words.emplace_back("--");
  const std::set<std::string> asked(commits.begin(), commits.end());
  std::set<std::string> found;
  for (const std::string& commit : lines_from(ask_git(checkout, words))) {
    if (asked.contains(commit)) found.insert(commit);
  }
  return found;
}

bool is_shallow(const fs::path& checkout) {
  return ask_git(checkout, {"rev-parse", "--is-shallow-repository"}) == "true";
}

fs::path top_of(const fs::path& folder) {
  return ask_git(folder, {"rev-parse", "--show-toplevel"}).value_or("");
}

// A squash indents the messages that it joins, or makes a list of them. So any line counts.
std::optional<std::string> value_after(const std::string& line, std::string_view key) {
  const std::string text = line.substr(std::min(line.find_first_not_of(" \t*-"), line.size()));
  if (!lower(text).starts_with(key)) return std::nullopt;
  return trim(text.substr(key.size()));
}

std::string without_quotes(const std::string& text) {
  const bool is_quoted = text.size() > 1 && text.front() == text.back() &&
                         std::string_view("'\"`").find(text.front()) != std::string_view::npos;
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

fs::path checkout_around(const fs::path& file) {
  if (file.empty()) return {};
  const fs::path folder = fs::absolute(file).lexically_normal().parent_path();
  // Bazel's outputs lie behind a link in the checkout.
  fs::path unlinked = folder;
  while (fs::weakly_canonical(unlinked) != unlinked) unlinked = unlinked.parent_path();
  const fs::path built = cmake_folder_of(file);
  const fs::path sources =
      built.empty() ? "" : value_in(read_cmake_cache(built), "CMAKE_HOME_DIRECTORY");
  if (!sources.empty() && !results::lies_in(folder, sources)) {
    if (fs::path top = top_of(sources); !top.empty()) return top;
  }
  const fs::path top = top_of(folder);
  return top.empty() && unlinked != folder ? top_of(unlinked) : top;
}

Revision revision_of(const fs::path& checkout) {
  if (checkout.empty()) return {};
  const auto commit = ask_git(checkout, {"rev-parse", "--verify", "HEAD"});
  if (!commit) return {};
  // CI often checks a branch out as a detached HEAD, beside the remote's name for it.
  auto branch = ask_git(checkout, {"symbolic-ref", "--quiet", "--short", "HEAD"});
  if (!branch) {
    Values names = lines_from(ask_git(checkout, {"for-each-ref", "--points-at=HEAD",
                                                 "--format=%(refname:lstrip=3)", "refs/remotes"}));
    std::erase(names, "HEAD");
    if (names.size() == 1) branch = names[0];
  }
  return {*commit,
          ask_git(checkout,
                  {"--no-optional-locks", "status", "--porcelain", "--untracked-files=no"}) != "",
          branch.value_or("")};
}

results::GitHistory history_of(const fs::path& checkout, const Values& known) {
  results::GitHistory history{
      .is_shallow = is_shallow(checkout),
      .others = listed_among(checkout, known, {"^HEAD"}),
      .descendants = listed_among(checkout, known, {"--ancestry-path", "^HEAD"}),
      .trailers = trailers_in(checkout, "HEAD")};
  for (const std::string& line : lines_from(ask_git(
           checkout, {"rev-list", "--parents", "--topo-order", "--reverse", "HEAD", "--"}))) {
    const Values ids = split(line, " ");
    history.commits.push_back({ids[0], {ids.begin() + 1, ids.end()}});
  }
  if (history.commits.empty())
    throw std::runtime_error("git cannot list the history of " + checkout.string());
  return history;
}

// A shallow clone cannot tell that a commit is no ancestor.
results::Viewpoint viewpoint_on(const Values& known) {
  if (known.empty() || !ask_git(".", {"rev-parse", "--verify", "HEAD"})) return {};
  results::Viewpoint viewpoint{listed_among(".", known, {"--no-walk", "HEAD"}),
                               listed_among(".", known, {"^HEAD"})};
  for (const std::string& commit : viewpoint.others) viewpoint.ancestors.erase(commit);
  if (is_shallow(".")) viewpoint.others.clear();
  return viewpoint;
}

std::vector<results::Trailer> trailers_in(const fs::path& checkout, const std::string& range) {
  std::vector<results::Trailer> trailers;
  std::set<std::string> reverted;
  for (const std::string& record : list_from_git(
           checkout, {"log", "-z", "--topo-order", "--no-show-signature", "--format=%H%n%an%n%B",
                      "--regexp-ignore-case",
                      "--grep=Opbench-Accept:", "--grep=This reverts commit", range, "--"})) {
    const Values lines = split(record, "\n");
    if (reverted.contains(lines.at(0))) continue;
    Values patterns;
    Values message;
    for (const std::string& line : std::span(lines).subspan(2)) {
      if (const auto commit = value_after(line, "this reverts commit"))
        reverted.insert(commit->substr(0, lines[0].size()));
      if (const auto pattern = value_after(line, "opbench-accept:")) {
        patterns.push_back(without_quotes(*pattern));
      } else if (!trim(line).empty()) {
        message.push_back(trim(line));
      }
    }
    for (const std::string& pattern : patterns)
      trailers.push_back({lines[0], pattern, lines[1], fmt::to_string(fmt::join(message, " "))});
  }
  return trailers;
}

bool is_older_than_sources(const fs::path& file, const fs::path& checkout) {
  const fs::file_time_type made = fs::last_write_time(file);
  const fs::path own = fs::weakly_canonical(fs::absolute(file));
  bool is_older = false;
  for (const std::string& name : list_from_git(checkout, {"ls-files", "-z"})) {
    if (checkout / name == own) return false;
    std::error_code gone;
    is_older = is_older || (fs::last_write_time(checkout / name, gone) > made && !gone);
  }
  return is_older;
}

}  // namespace opbench::harness

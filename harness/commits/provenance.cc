#include "harness/commits/provenance.h"

#include <sys/inotify.h>
#include <unistd.h>

#include <fstream>
#include <regex>
#include <set>

#include <fmt/format.h>

#include "results/store/archive.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

// An account may have as few as 8,192 watches.
constexpr std::size_t kMostWatchedSources = 2000;

bool is_documentation(const std::string& file) {
  return std::ranges::any_of(
      std::array{"*.md", "*.rst", "*.adoc", "readme*", "license*", "changelog*", "news", "authors",
                 "doc/*", "docs/*", ".git*", "opbench.toml"},
      [&](const char* pattern) { return matches(pattern, file); });
}

bool have_same_contents(const fs::path& first, const fs::path& second) {
  if (!is_regular_file(first) || !is_regular_file(second))
    return is_regular_file(first) == is_regular_file(second);
  return results::hash_file(first) == results::hash_file(second);
}

bool is_shell_script(const fs::path& file) {
  std::string line;
  std::getline(std::ifstream(file), line);
  return file.extension() == ".sh" || matches("#!*sh*", line);
}

// The shell sets PWD anew in the worktree.
std::string with_variables_expanded(const std::string& command) {
  const std::regex variable(R"(\$\{?(\w+)\}?)");
  std::string text;
  std::string rest = command;
  for (std::smatch match; std::regex_search(rest, match, variable); rest = match.suffix()) {
    const char* value = match[1] == "PWD" ? nullptr : std::getenv(match.str(1).c_str());
    text += match.prefix().str() + (value == nullptr ? "" : value);
  }
  return text + rest;
}

bool holds_any(const fs::path& folder, const fs::path& root, const Values& files) {
  return std::ranges::any_of(files, [&](const std::string& file) {
    return results::lies_in(root / file, folder.lexically_normal());
  });
}

}  // namespace

Values changed_sources(const Checkout& checkout, const fs::path& worktree) {
  const std::string commit = run_git(worktree, {"rev-parse", "HEAD"});
  Values files;
  for (const std::string& name :
       list_from_git(checkout.root, {"diff-index", "--name-only", "-z", commit, "--"})) {
    files.push_back(name);
    if (!is_directory(worktree / name) || !exists(worktree / name / ".git")) continue;
    for (const std::string& inner :
         list_from_git(worktree / name, {"ls-files", "--recurse-submodules", "-z"}))
      files.push_back(fs::path(name) / inner);
  }
  std::erase_if(files, [&](const std::string& file) {
    return is_documentation(file) || have_same_contents(checkout.root / file, worktree / file);
  });
  return files;
}

SourceWatch::SourceWatch(Checkout checkout, fs::path worktree,
                         const std::vector<fs::path>& candidates)
    : checkout_(std::move(checkout)),
      worktree_(std::move(worktree)),
      changed_(changed_sources(checkout_, worktree_)) {
  if (changed_.empty()) return;
  const int events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  if (events < 0) return;
  events_.emplace(events);
  // A build that is up to date opens no source.
  for (const fs::path& candidate : candidates) {
    fs::path place = fs::weakly_canonical(candidate).lexically_relative(checkout_.root);
    if (*place.begin() == "..") continue;
    if (place.extension() != ".py") products_.push_back(place);
    while (!place.empty()) {
      place = place.parent_path();
      for (const char* name : {"Makefile", "build.ninja"}) products_.push_back(place / name);
    }
  }
  for (const Values* files : {&products_, &changed_}) {
    for (std::size_t i = 0; i < std::min(files->size(), kMostWatchedSources); ++i) {
      watch(worktree_ / (*files)[i]);
      watch(checkout_.root / (*files)[i]);
    }
  }
}

void SourceWatch::watch(const fs::path& file) {
  const int number = inotify_add_watch(events_->get(), file.c_str(), IN_OPEN | IN_ONESHOT);
  if (number >= 0) watched_.emplace(number, file);
}

bool SourceWatch::names_changed_sources(const std::string& command) const {
  std::string text = with_variables_expanded(command);
  std::erase_if(text, [](char c) { return c == '"' || c == '\'' || c == '\\'; });
  const std::string root = checkout_.root;
  for (auto at = text.find(root); at != std::string::npos; at = text.find(root, at + 1)) {
    const std::size_t end = text.find_first_of(" \t\n;&|):", at + root.size());
    if (holds_any(text.substr(at, end - at), root, changed_)) return true;
  }
  return false;
}

// An editor may open a source too, and a command may name the checkout for its data. So of three
// signs it takes two: the checkout is named, it is read, and the commit's changes are not read.
std::string SourceWatch::evidence_against(const std::string& command) const {
  std::set<fs::path> opened;
  for (inotify_event event{}; events_ && read(events_->get(), &event, sizeof event) > 0;) {
    for (auto [entry, end] = watched_.equal_range(event.wd); entry != end; ++entry) {
      if ((event.mask & IN_OPEN) != 0) opened.insert(entry->second);
    }
  }
  const bool reads_its_own = std::ranges::any_of(changed_, [&](const std::string& file) {
    return opened.contains(worktree_ / file) && !is_shell_script(worktree_ / file);
  });
  const bool names_checkout = names_changed_sources(command);
  if (reads_its_own && !names_checkout) return "";
  for (const Values* files : {&changed_, &products_}) {
    for (const std::string& file : *files) {
      if (opened.contains(checkout_.root / file) && !opened.contains(worktree_ / file))
        return fmt::format("{} was read while it built", (checkout_.root / file).string());
    }
  }
  if (reads_its_own || !names_checkout) return "";
  return fmt::format("its command names {}, where {} differs", checkout_.root.string(),
                     changed_[0]);
}

bool is_installed_from(const Dependency& package, const Checkout& checkout, const Values& changed) {
  const fs::path origin = package.origin;
  std::string note;
  std::getline(std::ifstream(origin / "direct_url.json"), note, '\0');
  if (std::smatch match; std::regex_search(note, match, std::regex(R"re("file://([^"]*)")re")) &&
                         holds_any(match.str(1), checkout.root, changed))
    return true;
  return std::ranges::any_of(changed, [&](const std::string& file) {
    const std::size_t start = ('/' + file).rfind('/' + origin.filename().string());
    if (start == std::string::npos) return false;
    const fs::path copy = origin.parent_path() / file.substr(start);
    return is_regular_file(copy) && have_same_contents(copy, checkout.root / file);
  });
}

}  // namespace opbench::harness

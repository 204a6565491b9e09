#include "harness/commits/submodules.h"

#include <fstream>
#include <map>

#include <fmt/format.h>

#include "harness/commits/shell.h"

// `git submodule` would write to the user's configuration, and clone from the network.
namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

// This is the user's copy of a repository. Either folder may be absent.
struct LocalClone {
  fs::path files;
  fs::path git_folder;
  std::string url;
};

// Returns the revision of each submodule, by its path.
std::map<std::string, std::string> submodules_at(const fs::path& folder,
                                                 const std::string& commit) {
  std::map<std::string, std::string> revisions;
  for (const std::string& entry : list_from_git(folder, {"ls-tree", "-r", "-d", "-z", commit})) {
    const std::size_t tab = entry.find('\t');
    const Values fields = split(entry.substr(0, tab), " ");
    if (fields.at(1) == "commit") revisions[entry.substr(tab + 1)] = fields.at(2);
  }
  return revisions;
}

std::string name_of_submodule(const fs::path& parent, const std::string& path) {
  const std::string key =
      ask_git(parent, {"config", "--file", ".gitmodules", "--name-only", "--fixed-value",
                       "--get-regexp", R"(^submodule\..*\.path$)", path})
          .value_or("");
  if (key.empty()) return path;
  const std::size_t start = key.find('.') + 1;
  return key.substr(start, key.rfind('.') - start);
}

std::string resolve_url(std::string url, std::string parent) {
  if (!url.starts_with("./") && !url.starts_with("../")) return url;
  while (parent.ends_with('/')) parent.pop_back();
  char separator = '/';
  for (; url.starts_with("./") || url.starts_with("../"); url.erase(0, url.find('/') + 1)) {
    const std::size_t last = parent.find_last_of("/:");
    if (url.starts_with("./") || last == std::string::npos) continue;
    separator = parent[last];
    parent.resize(last);
  }
  return parent + separator + url;
}

fs::path git_folder_of(const fs::path& files) {
  return files / run_git(files, {"rev-parse", "--git-common-dir"});
}

LocalClone clone_of_submodule(const LocalClone& parent, const fs::path& folder,
                              const std::string& path) {
  const std::string name = name_of_submodule(folder, path);
  const std::string key = "submodule." + name + ".url";
  auto url = ask_git(folder, {"config", "--file", parent.git_folder / "config", key});
  if (!url) url = ask_git(folder, {"config", "--file", ".gitmodules", key});
  const fs::path files = parent.files / path;
  return {files,
          exists(files / ".git") ? git_folder_of(files) : parent.git_folder / "modules" / name,
          resolve_url(url.value_or(""), parent.url)};
}

void borrow_objects(const LocalClone& clone, const fs::path& folder) {
  run_git(folder, {"init", "--quiet", "--template="});
  run_git(folder, {"config", "remote.origin.url", clone.url});
  run_git(folder, {"config", "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*"});
  if (!exists(clone.git_folder / "objects")) return;
  std::ofstream(folder / ".git/objects/info/alternates")
      << (clone.git_folder / "objects").string() << '\n';
  if (exists(clone.git_folder / "shallow"))
    fs::copy_file(clone.git_folder / "shallow", folder / ".git/shallow");
}

void fetch_if_absent(const LocalClone& clone, const fs::path& folder, const std::string& commit) {
  const auto is_there = [&] { return ask_git(folder, {"cat-file", "-e", commit}).has_value(); };
  if (is_there()) return;
  // Not every server gives out a single commit. The address gets no more trust than git gives it.
  const std::string failure =
      run_in_shell(fmt::format("git fetch --depth=1 origin {} || git fetch --tags origin", commit),
                   folder, {{"GIT_PROTOCOL_FROM_USER", "0"}, {"GIT_TERMINAL_PROMPT", "0"}});
  if (is_there()) return;
  throw InputError(fmt::format("the submodule {} lacks its commit {:.8}, and fetching it {}",
                               fs::proximate(clone.files).string(), commit,
                               failure.empty() ? "found no such commit" : failure));
}

void move_with_submodules(const LocalClone& clone, const fs::path& folder,
                          const std::string& commit) {
  const auto wanted = submodules_at(folder, commit);
  if (ask_git(folder, {"rev-parse", "--verify", "HEAD"})) {
    for (const auto& [path, revision] : submodules_at(folder, "HEAD")) {
      if (!wanted.contains(path)) fs::remove_all(folder / path);
    }
  }
  run_git(folder, {"checkout", "--quiet", "--force", "--detach", commit});
  for (const auto& [path, revision] : wanted) {
    const LocalClone inner = clone_of_submodule(clone, folder, path);
    if (is_directory(inner.files) && fs::is_empty(inner.files)) continue;
    if (!exists(folder / path / ".git")) borrow_objects(inner, folder / path);
    fetch_if_absent(inner, folder / path, revision);
    move_with_submodules(inner, folder / path, revision);
  }
}

}  // namespace

void check_out_with_submodules(const Checkout& checkout, const fs::path& worktree,
                               const std::string& commit) {
  const fs::path& root = checkout.root;
  const auto url = ask_git(root, {"config", "remote.origin.url"});
  move_with_submodules({root, git_folder_of(root), url.value_or(root)}, worktree, commit);
}

}  // namespace opbench::harness

#include "harness/commits/worktree.h"

#include <cstdio>
#include <system_error>

#include <fmt/format.h>

#include "harness/commits/provenance.h"
#include "harness/commits/shell.h"
#include "harness/commits/submodules.h"

namespace opbench::harness {

namespace fs = std::filesystem;

Worktree::Worktree(const Checkout& checkout, const std::string& commit)
    : checkout_(checkout), environment_(checkout, beside("environment")) {
  try {
    run_git(checkout_.root, {"worktree", "add", "--detach", path(), commit});
    check_out(commit);
  } catch (...) {
    remove();
    throw;
  }
}

Worktree::~Worktree() {
  try {
    undo_installs();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "opbench: %s\n", error.what());
  }
  remove();
}

// Git refuses to remove a tree with submodules, but forgets one whose folder is gone.
void Worktree::remove() const {
  std::error_code ignored;
  fs::remove_all(path(), ignored);
  ask_git(checkout_.root, {"worktree", "remove", "--force", path()});
}

std::string Worktree::without_paths(std::string message) const {
  for (const auto& [folder, word] :
       {std::pair<std::string, std::string>{path() / "", ""}, {path(), "."}, {beside(""), ""}}) {
    for (auto at = message.find(folder); at != std::string::npos; at = message.find(folder, at))
      message.replace(at, folder.size(), word);
  }
  return message;
}

std::string Worktree::git(const std::vector<std::string>& arguments) const {
  return run_git(path(), arguments);
}

void Worktree::check_out(const std::string& commit) {
  const std::string wanted = checkout_.commit_of(commit);
  if (wanted == commit_) return;
  undo_installs();
  commit_.clear();
  failures_.clear();
  // Git restores a file that it tracks.
  for (const fs::path& file : expected_) fs::remove(file);
  check_out_with_submodules(checkout_, path(), wanted);
  commit_ = wanted;
}

void Worktree::expect(const fs::path& file) {
  if (results::lies_in(file, folder_.path())) expected_.insert(file);
}

std::string Worktree::run(const std::string& command) {
  if (command.empty()) return "";
  if (failures_.contains(command)) return failures_.at(command);
  const fs::path folder = path() / checkout_.prefix;
  fs::create_directories(folder);
  Variables variables = environment_.prepare_for(command);
  // Where ccache shares results between checkouts, the worktree is one more.
  const std::string shared = output_of({"ccache", "--get-config", "base_dir"}).value_or("");
  if (!shared.empty() && results::lies_in(checkout_.root, fs::weakly_canonical(shared)))
    variables["CCACHE_BASEDIR"] = folder_.path();
  const SourceWatch watch(checkout_, path(), environment_.candidates());
  const std::string failure = without_paths(run_in_shell(command, folder, variables));
  if (const std::string evidence = watch.evidence_against(command); !evidence.empty()) {
    throw std::runtime_error(fmt::format(
        "commit {:.8} was built from your checkout's sources, and not from its own: {}. The build "
        "runs in a copy of the repository, so give it relative paths or $PWD, in place of absolute "
        "ones or $GITHUB_WORKSPACE",
        commit_, evidence));
  }
  return failures_[command] = failure;
}

void Worktree::undo_installs() {
  for (const std::string& command : environment_.restore()) {
    failures_.erase(command);
    has_installed_ = true;
  }
}

}  // namespace opbench::harness

#include "harness/bisect/worktree.h"

#include <fcntl.h>

#include <fstream>
#include <system_error>

#include <fmt/format.h>

#include "harness/names.h"
#include "harness/process/subprocess.h"
#include "harness/system/interrupt.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> git_in(const fs::path& folder, const std::vector<std::string>& arguments) {
  // A fresh worktree has no submodules for a checkout to recurse into.
  std::vector<std::string> words{
      "git", "-C", folder, "-c", "core.hooksPath=/dev/null", "-c", "submodule.recurse=false"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

std::string run_git(const fs::path& folder, const std::vector<std::string>& arguments) {
  const Output output = capture(git_in(folder, arguments), true);
  if (output.status != 0)
    throw std::runtime_error(fmt::format("git {}: {}", arguments[0], output.text));
  return output.text;
}

// Returns the first line that reports an error, or else the last line that is not blank.
std::string telling_line(const fs::path& log) {
  std::string last;
  std::ifstream stream(log);
  for (std::string line; std::getline(stream, line);) {
    if (lower(line).find("error:") != std::string::npos) return trim(line);
    if (!trim(line).empty()) last = trim(line);
  }
  return last;
}

}  // namespace

Checkout Checkout::find() {
  const Output root = capture({"git", "rev-parse", "--show-toplevel"}, true);
  if (root.status != 0) throw InputError("run this inside your git checkout: " + root.text);
  // A git hook sets these, and they would aim every command in a worktree at the user's checkout.
  for (const char* variable : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}) unsetenv(variable);
  return {root.text, fs::relative(fs::current_path(), root.text)};
}

std::string Checkout::commit_of(const std::string& revision) const {
  const auto commit = output_of(
      git_in(root, {"rev-parse", "--verify", "--end-of-options", revision + "^{commit}"}));
  if (!commit) throw InputError(fmt::format("\"{}\" is no commit of {}", revision, root.string()));
  return *commit;
}

void Checkout::check_order(const std::string& good, const std::string& bad) const {
  if (good == bad || !output_of(git_in(root, {"merge-base", "--is-ancestor", good, bad}))) {
    throw InputError(fmt::format(
        "--good {:.8} must be an ancestor of --bad {:.8}; `git merge-base` finds one", good, bad));
  }
}

std::string Checkout::subject_of(const std::string& commit) const {
  return output_of(git_in(root, {"log", "-1", "--no-show-signature", "--format=%s", commit}))
      .value_or("");
}

Worktree::Worktree(const Checkout& checkout, const std::string& commit)
    : root_(checkout.root), prefix_(checkout.prefix) {
  try {
    run_git(root_, {"worktree", "add", "--detach", path(), commit});
  } catch (...) {
    remove();
    throw;
  }
}

Worktree::~Worktree() { remove(); }

// Git refuses to remove a tree with submodules, but forgets one whose folder is gone.
void Worktree::remove() const {
  std::error_code ignored;
  fs::remove_all(path(), ignored);
  output_of(git_in(root_, {"worktree", "remove", "--force", path()}));
}

std::string Worktree::git(const std::vector<std::string>& arguments) const {
  return run_git(path(), arguments);
}

std::string Worktree::run(const std::string& command) const {
  const fs::path folder = path() / prefix_;
  fs::create_directories(folder);
  const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  const Descriptor log(open(beside("log").c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  Subprocess shell({"sh", "-c", command},
                   {.descriptors = {{0, nothing.get()}, {1, log.get()}, {2, log.get()}},
                    .folder = folder,
                    .own_group = true,
                    .dies_with_us = true});
  while (!shell.wait_for(std::chrono::milliseconds(50))) check_interrupts();
  check_interrupts();
  if (shell.wait() == 0) return "";
  const std::string line = telling_line(beside("log"));
  return describe_status(shell.wait()) + (line.empty() ? "" : ": " + line);
}

}  // namespace opbench::harness

#include "harness/system/checkout.h"

#include <sstream>

#include <fmt/format.h>

#include "harness/process/subprocess.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

Values git_in(const fs::path& folder, const Values& arguments) {
  // A fresh worktree has no submodules for a checkout to recurse into.
  Values words{
      "git", "-C", folder, "-c", "core.hooksPath=/dev/null", "-c", "submodule.recurse=false"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

}  // namespace

std::optional<std::string> ask_git(const fs::path& folder, const Values& arguments) {
  return output_of(git_in(folder, arguments));
}

std::string run_git(const fs::path& folder, const Values& arguments) {
  const Output output = capture(git_in(folder, arguments), true);
  if (output.status != 0)
    throw std::runtime_error(fmt::format("git {}: {}", arguments[0], output.text));
  return output.text;
}

Values list_from_git(const fs::path& folder, const Values& arguments) {
  // A warning must not pass for an item, so errors are read only after a failure.
  const std::optional<std::string> text = ask_git(folder, arguments);
  std::istringstream stream(text ? *text : run_git(folder, arguments));
  Values items;
  for (std::string item; std::getline(stream, item, '\0');) items.push_back(item);
  return items;
}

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

}  // namespace opbench::harness

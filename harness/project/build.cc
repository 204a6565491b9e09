#include "harness/project/build.h"

#include <fmt/format.h>

#include "harness/code/elf.h"
#include "harness/commits/shell.h"
#include "harness/system/checkout.h"
#include "harness/system/interrupt.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

// A build leaves the file of a target that was renamed or removed, and that must not pass for this
// commit's. So the files are moved aside, which costs a link. Any that is not made again comes
// back.
class OldFiles {
 public:
  OldFiles() = default;
  OldFiles(const OldFiles&) = delete;
  OldFiles& operator=(const OldFiles&) = delete;
  ~OldFiles() {
    std::error_code ignored;
    for (const fs::path& file : files_) {
      if (!exists(file, ignored)) rename(aside(file), file, ignored);
      remove(aside(file), ignored);
    }
  }

  void move_aside(const fs::path& file) {
    if (ElfFile(file).architecture.empty() ||
        ask_git(".", {"ls-files", "--error-unmatch", "--", file}))
      return;
    // A build system that keeps its outputs read-only looks after them itself.
    std::error_code read_only;
    rename(file, aside(file), read_only);
    if (!read_only) files_.push_back(file);
  }

 private:
  static fs::path aside(fs::path file) { return file += ".opbench-old"; }

  std::vector<fs::path> files_;
};

}  // namespace

void build_project(const std::vector<RunRequest>& requests) {
  std::vector<const Target*> targets;
  for (const RunRequest& request : requests) {
    if (is_built_by_project(request.target.options)) targets.push_back(&request.target);
  }
  if (targets.empty()) return;
  const DeferredInterrupts deferred;
  OldFiles old;
  for (const Target* target : targets) {
    // A command may be an interpreter, or one of the system's.
    if (target->options.kind != "command" ||
        results::lies_in(fs::weakly_canonical(absolute(target->subject)), fs::current_path()))
      old.move_aside(target->subject);
  }
  std::set<std::string> commands;
  for (const Target* target : targets) {
    const SubjectOptions& options = target->options;
    if (commands.insert(options.build).second) {
      requests[0].say("building " + options.name);
      if (const std::string failure = run_in_shell(options.build, ""); !failure.empty())
        throw std::runtime_error(fmt::format("the build of {} {}", options.name, failure));
    }
    if (!exists(target->subject)) {
      throw std::runtime_error(fmt::format(
          "the build of {} does not make {}; correct that path in opbench.toml, and keep the name",
          options.name, target->subject.string()));
    }
  }
}

}  // namespace opbench::harness

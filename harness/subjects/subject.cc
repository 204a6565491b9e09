#include "harness/subjects/subject.h"

#include <unistd.h>

#include <fmt/ranges.h>

#include "harness/code/elf.h"
#include "harness/subjects/catch2/subject.h"
#include "harness/subjects/command/subject.h"
#include "harness/subjects/kind.h"
#include "harness/subjects/library/subject.h"
#include "harness/subjects/named.h"
#include "harness/subjects/program/subject.h"
#include "harness/subjects/python/subject.h"
#include "harness/system/install.h"
#include "results/secrets.h"

namespace opbench::harness {
namespace {

std::int64_t now_ns(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

// Files are dated by a clock that ticks every few milliseconds. Once this returns, a new file has a
// date that no older one has.
std::int64_t await_tick() {
  const std::int64_t began_ns = now_ns(CLOCK_REALTIME);
  while (now_ns(CLOCK_REALTIME_COARSE) < began_ns) usleep(500);
  return began_ns;
}

std::string directory_of(const SubjectOptions& stated) {
  if (stated.directory.empty()) return "";
  std::error_code absent;
  if (!std::filesystem::is_directory(stated.directory, absent)) {
    throw InputError(
        fmt::format("directory: there is no folder {}; give the one that the benchmarks start in",
                    std::filesystem::absolute(stated.directory).string()));
  }
  return std::filesystem::canonical(stated.directory);
}

}  // namespace

void Subject::check_metrics(const Target& target) const {
  std::vector<Selection> blocks = target.suite.blocks;
  blocks.emplace_back();
  for (const Selection& block : blocks) {
    for (const std::string& metric : block.overridden_by(target.selectors).values("metric")) {
      if (contains(metrics, metric)) continue;
      throw InputError(fmt::format("{} has no metric {}, only {}", artifact.kind, metric,
                                   fmt::join(metrics, ", ")));
    }
  }
}

// An archived script has lost its suffix, but its run knows its interpreter.
std::string kind_of(const std::filesystem::path& file, const SubjectOptions& stated) {
  const std::string kind = stated.kind.empty() ? recognise(file) : stated.kind;
  const bool is_script = kind.empty() && !stated.python.empty() && !is_directory(file) &&
                         ElfFile(file).architecture.empty();
  return is_script ? "script" : kind;
}

std::unique_ptr<Subject> open_subject(const BuildFile& file, const ProcessOptions& options,
                                      SubjectOptions stated) {
  if (file.path == builtin_library() && !exists(builtin_library())) {
    throw InputError(
        "this opbench was built without its own operators; name yours with --program or --lib, or "
        "build it with -DOPBENCH_CATALOG=ON");
  }
  const std::string kind = kind_of(file.path, stated);
  if (!kind.empty() && std::exchange(stated.option, "program") == "lib") {
    throw InputError(fmt::format(
        "{} is not a usable operator library: it is a program, which --program takes", file.path));
  }
  if (kind.empty() && stated.option == "program" && std::filesystem::is_directory(file.path)) {
    throw InputError(file.path +
                     ": it is a folder in which opbench sees no benchmark; if it has some, give "
                     "--as asv or --as pytest");
  }
  if (!is_python_kind(kind) && !stated.python.empty())
    throw InputError("--python runs a script, so name one with --program, like bench.py");
  if (kind != "command" && !(stated.prepare.empty() && stated.input.empty()))
    throw InputError("--prepare and --input are for a command, so give --as command too");
  if (is_python_kind(kind) && stated.python.empty()) stated.python = results::kDefaultPython;
  // An archived folder is recognised no more.
  if (kind == "pytest" || kind == "asv") stated.kind = kind;
  const auto open = is_python_kind(kind)         ? open_python
                    : kind == "command"          ? open_command
                    : kind == "catch2"           ? open_catch2
                    : stated.option == "program" ? open_program
                                                 : open_library;
  const std::int64_t began_ns = await_tick();
  Watcher watcher;
  ProcessOptions watched = options;
  watched.watcher = &watcher;
  watched.directory = directory_of(stated);
  std::unique_ptr<Subject> subject = open(file, watched, stated);
  subject->opened_ns = began_ns;
  subject->listing_uses = watcher.take();
  subject->directory = watched.directory;
  subject->stated_options = std::move(stated);
  return subject;
}

bool is_compared_in_interpreters(const std::filesystem::path& file, const SubjectOptions& stated) {
  if (stated.option != "program" || !is_python_kind(kind_of(file, stated))) return false;
  if (stated.python.empty()) return true;
  throw InputError("--python: with --program, BASE and CANDIDATE are the two interpreters");
}

SubjectOptions options_to_reopen(const SubjectOptions& then, const SubjectOptions& stated) {
  const bool has_new_python =
      !then.python.empty() && !stated.python.empty() && !std::filesystem::exists(then.python);
  return {.arguments =
              stated.arguments.empty() ? results::reveal_secrets(then.arguments) : stated.arguments,
          .omp_audit = stated.omp_audit,
          .python = has_new_python ? stated.python : then.python,
          .directory = stated.directory.empty() ? then.directory : stated.directory,
          .kind = then.kind,
          .prepare = stated.prepare.empty() ? then.prepare : stated.prepare,
          .input = stated.input.empty() ? then.input : stated.input};
}

// A bare word that names a folder may still mean the package or command that is installed from it.
SubjectOptions relocate(SubjectOptions options,
                        const std::function<std::filesystem::path(const std::string&)>& place) {
  for (std::string& word : options.with) {
    const std::filesystem::path own = place(word);
    if (is_regular_file(own) || (exists(own) && word.find('/') != std::string::npos)) word = own;
  }
  if (options.python.find('/') != std::string::npos && !options.python.starts_with('/') &&
      exists(place(options.python)))
    options.python = place(options.python);
  if (!options.directory.empty() && is_directory(place(options.directory)))
    options.directory = place(options.directory);
  return options;
}

std::string name_of_subject(const std::filesystem::path& file, const SubjectOptions& stated) {
  if (!stated.name.empty()) return stated.name;
  if (stated.option == "program") return name_of_path(file);
  return open_subject({file}, {}, stated)->artifact.build.library;
}

bool selects_without_subject(const Target& target, const Case& known) {
  return known.params.empty() ? selects_benchmark(target, known)
                              : selects_operator_case({}, target, known);
}

}  // namespace opbench::harness

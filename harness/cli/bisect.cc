#include "harness/bisect/search.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"

namespace opbench::harness {
namespace {

void declare_bisect_options(Options& options) {
  options.add_options()("good", value("REV"), "a commit at which the case is fast");
  options.add_options()("bad", value("REV"), "a later one at which it is slower");
  options.add_options()("build", value("CMD"),
                        "a shell command that builds the subject in a fresh checkout");
  declare_timing(options);
  declare_with(options);
}

Status execute_bisect(const Arguments& arguments) {
  const Format format = format_of(arguments);
  ProgressDisplay display("bisecting");
  const SubjectOptions options = subject_options_of(arguments);
  // A misspelt name is refused before anything is built, where that can be told.
  if (options.option != "program") parse_case_name(trim(arguments.operands[0]));
  const std::filesystem::path file =
      arguments.required(options.option.empty() ? "lib" : options.option,
                         "the library that the build makes, unless --program names its program");
  const results::Bisection bisection = find_first_slow_commit({
      .name = trim(arguments.operands[0]),
      .good = arguments.required("good", "a commit at which the case is fast"),
      .bad = arguments.required("bad", "a commit at which the case is slower, such as HEAD"),
      .recipe = {arguments.required("build", "the shell command that builds the subject"),
                 options.kind == "command" ? subject_of(arguments) : file, options},
      .limits = limits_of(arguments),
      .workers = workers_of(arguments),
      .say = [&](const std::string& text) { display.say(text); },
  });
  print(render(bisection, format));
  return bisection.suspects.size() == 1 ? Status::kClean : Status::kBroken;
}

}  // namespace

Command bisect_command() {
  return {{"bisect", "CASE --good REV --bad REV --build CMD --lib PATH", 1, 1,
           "find the commit that made a case slower"},
          declare_bisect_options,
          execute_bisect,
          R"text(
It drives git bisect in a temporary worktree, and times each commit against the good one. Commits
that do not build are skipped; if that leaves several suspects, it names them and exits with 3. CMD
and PATH are as you would type them here. CMD must name the sources by relative paths; if it builds
your checkout instead, the exit status is 3.

The worktree has the tracked files, and the submodules that you have, at each commit's revisions.
Each commit runs its own packages, plug-ins and child programs. `pip install` goes to a temporary
environment. A CMD that installs elsewhere, as `make install` does, is run in your checkout after
each commit, to put yours back. Otherwise your checkout and database are not touched.

The exit status is 2 if an end does not build, or if the bad one is not slower. After `kill -9`, run
`git worktree prune`.

Examples:
  opbench bisect scale/forward/float32/28800/never --good v1.4 --bad HEAD \
      --build 'cmake -B build && cmake --build build' --lib build/libmine.so
  opbench bisect BM_sort/1024 --good v1.4 --bad HEAD --build 'make bench' --program ./bench
  opbench bisect tanh/forward/float32/784/auto --good v1.4 --bad HEAD \
      --build 'pip install .' --program bench.py
)text"};
}

}  // namespace opbench::harness

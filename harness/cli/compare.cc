#include "harness/run/compare.h"

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/cli/sweep.h"
#include "harness/explain/explain.h"
#include "results/judge/summary.h"

namespace opbench::harness {
namespace {

void declare_compare_options(Options& options) {
  declare_plot(options);
  declare_run(options);
  declare_selectors(options);
}

// With --lib or --program, the operands are kernels, unless one could be a build or an interpreter.
bool names_kernels(const Arguments& arguments) {
  const std::size_t subjects = arguments.all("lib").size() + arguments.all("program").size();
  if (subjects != 1) return subjects > 1;
  const auto is_side = [](const std::string& word) {
    return word.find('/') != std::string::npos || word.starts_with("python") ||
           std::filesystem::exists(word) || word.starts_with(kCommitPrefix) ||
           parse_number<std::int64_t>(word);
  };
  return std::ranges::none_of(arguments.operands, is_side);
}

Status execute_compare(const Arguments& arguments) {
  if (names_kernels(arguments))
    return sweep_kernels(arguments, suite_of(arguments, SIZE_MAX, "quick"));
  if (arguments.operands.size() > 3) {
    throw InputError(
        "\"" + arguments.operands[3] +
        "\" is one word too many for two builds and a suite; kernels need --lib or --program");
  }
  if (arguments.has("plot"))
    throw InputError("--plot is for kernels, which need --lib or --program");
  const SubjectOptions stated = subject_options_of(arguments);
  if (!stated.option.empty() && !is_compared_in_interpreters(subject_of(arguments), stated))
    throw InputError("--" + stated.option +
                     " has no part in comparing two builds; name both as BASE and CANDIDATE");
  const results::ReportOptions report = report_options_of(arguments);
  const std::vector<std::string>& words = arguments.operands;
  const bool has_suite = words.size() > 2;
  ProgressDisplay display("comparing");
  results::Run made = run_comparison(
      request_of(arguments, target_of(arguments, suite_of(arguments, 2, "quick")), display),
      {words[0], words[1]}, has_suite);
  display.clear();
  explain_findings(archive_request_of(arguments), explained_of(arguments), made);
  print(render(made, report));
  return summarise(made).status;
}

}  // namespace

Command compare_command() {
  return {{"compare", "BASE CANDIDATE [SUITE]", 2, SIZE_MAX,
           "time two builds or stored runs, or several kernels, against each other"},
          declare_compare_options,
          execute_compare,
          R"text(
A side is any subject, the number or label of a run, or `builtin`. BASE may be git:REV, a commit,
which is built first. With --program and a script or folder, each side is an interpreter. Ratios are
the candidate's time over the base's. The result is stored, but moves no baseline.

Two libraries are compared on the suite quick, and two programs on all their cases. A run brings its
own cases, and its archived build is timed again. A case that only one side has is `new` or
`missing`. A wrong OpenMP decision that the base shares does not fail the run. If RUNPATH gives both
sides one shared library, each loads the copy beside it, or else the cases are unchecked.

A commit is built in a temporary worktree, with its submodules. It gets what you chose for the
candidate's CMake folder, and keeps its own defaults. A pure Python script needs no build. For
anything else give --build, with relative paths: if it builds your checkout instead, the exit status
is 3. `pip install` goes to a temporary environment. A command that installs elsewhere is run in
your checkout afterwards, to put the candidate back.

Two result files or imported runs are compared unpaired, allowing for a drift of 10% between them. A
change must then be about 16% with five steady repetitions, and 40% with one. Results from different
kinds of machine are inconclusive.

With --lib or --program, the words may instead name any number of kernels. Those are timed as rivals,
as by `opbench sweep`, but at the sizes of the suite quick or at their own.

Examples:
  opbench compare main/libmine.so build/libmine.so --format markdown
  opbench compare git:main build/libmine.so --explain 3
  opbench compare old/my_bench new/my_bench
  opbench compare old/bin/python new/bin/python --program bench.py
  opbench compare old/tool new/tool --as command -- --level 9 data.bin
  opbench compare naive tiled blas --lib build/libmine.so
  opbench compare 7 12 --op 'sig*'
  opbench compare before-refactor builtin tuning
)text"};
}

}  // namespace opbench::harness

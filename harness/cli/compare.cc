#include "harness/run/compare.h"

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/explain/explain.h"
#include "results/judge/summary.h"

namespace opbench::harness {
namespace {

Status execute_compare(const Arguments& arguments) {
  const SubjectOptions stated = subject_options_of(arguments);
  if (!stated.option.empty() && !is_compared_in_interpreters(subject_of(arguments), stated))
    throw InputError("--" + stated.option +
                     " has no part in compare; name both sides as BASE and CANDIDATE");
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
  return {{"compare", "BASE CANDIDATE [SUITE]", 2, 3,
           "time two libraries, programs or stored runs against each other"},
          declare_run,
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

Examples:
  opbench compare main/libmine.so build/libmine.so --format markdown
  opbench compare git:main build/libmine.so --explain 3
  opbench compare old/my_bench new/my_bench
  opbench compare old/bin/python new/bin/python --program bench.py
  opbench compare old/tool new/tool --as command -- --level 9 data.bin
  opbench compare 7 12 --op 'sig*'
  opbench compare before-refactor builtin tuning
)text"};
}

}  // namespace opbench::harness

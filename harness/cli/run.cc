#include "harness/run/run.h"

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/explain/explain.h"
#include "results/judge/summary.h"

namespace opbench::harness {
namespace {

void declare_run_options(Options& options) {
  declare_run(options);
  options.add_options()("baseline", value("COMMIT"),
                        "unless the database has this baseline, build it and compare with it");
  Options group("Long runs");
  group.add_options()("resume", "finish the latest run, if it was cut short");
  group.add_options()("budget", value("TIME"),
                      "measure for this long, the longest unmeasured first");
  declare_split(group);
  options.add(group);
}

Status execute_run(const Arguments& arguments) {
  const results::ReportOptions report = report_options_of(arguments);
  ProgressDisplay display("measuring");
  const RunRequest request = request_of(arguments, suite_of(arguments, 0, "quick"), display);
  if (arguments.has("shard") && trim(request.label).empty())
    throw InputError(
        "--shard needs a --label that is unique to this night; shards are merged by it");
  if (arguments.has("baseline") && (arguments.has("shard") || arguments.has("resume")))
    throw InputError("--baseline may make a comparison, which can be neither sharded nor resumed");
  const Stated stated{!arguments.operands.empty() || !request.target.selectors.empty(),
                      request.target.options != SubjectOptions()};
  results::Run made = arguments.has("resume") ? resume_run(request, stated)
                      : arguments.has("baseline")
                          ? run_against(request, arguments.required("baseline", "a commit"))
                          : run_against_baselines(request);
  display.clear();
  explain_findings(archive_request_of(arguments), explained_of(arguments), made);
  print(render(made, report));
  return summarise(made).status;
}

}  // namespace

Command run_command() {
  return {{"run", "[SUITE]", 0, 1, "measure a suite, store the timings, and judge them"},
          declare_run_options,
          execute_run,
          R"text(
Each case is timed against its baseline, the first build that measured it, and auto's choice of
threads against always and never. SUITE is a name (default: quick) or a TOML file.

--resume finishes the latest run, or the latest with the given --label and --shard. It keeps that
run's cases and settings, and refuses another build or machine. A finished run of the same cases and
build is shown again, and otherwise a new run starts. So a job that may restart can always pass it.

--budget measures red cases first, then those that have waited longest, and muted ones last. It
always settles its suspects, which may take some seconds more. What it leaves out is said, and does not fail.

--shard splits the cases by their sizes, and keeps the three modes of a decision together. Start
each shard from a copy of the database, and join them with `opbench merge`.

--baseline COMMIT builds that commit in a temporary worktree, unless the database has it as the
baseline. A baseline that was built outside git, or with uncommitted changes, needs the database.

Examples:
  opbench run
  opbench run tuning --dtype float32 --label before-refactor
  opbench run --program build/my_bench --filter 'BM_sort/*' -- --its-own-flag
  opbench run --program bench.py --python env/bin/python --with data/model.bin
  opbench run --op 'sig*' --shape 2^10..2^20 --all
  opbench run nightly --shard 2/4 --label 2027-01-31 --budget 45m --resume
)text"};
}

}  // namespace opbench::harness

#include "harness/run/run.h"

#include <fmt/format.h>

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/cli/targets.h"
#include "harness/explain/explain.h"
#include "harness/run/commits.h"
#include "harness/run/compare.h"
#include "harness/system/working_folder.h"
#include "results/report/headline.h"
#include "results/report/run_list.h"

namespace opbench::harness {
namespace {

void declare_run_options(Options& options) {
  declare_run(options);
  Options group("Commits and long runs", kHelpColumns);
  group.add_options()("baseline", value("COMMIT"),
                      "unless the database has this baseline, build it and compare with it");
  group.add_options()("commits", value("A..B"), "build and run each commit after A, up to B");
  group.add_options()("resume", "finish the latest run, if it was cut short");
  group.add_options()("budget", value("TIME"),
                      "measure for this long, the longest unmeasured first");
  declare_split(group);
  options.add(group);
  declare_selectors(options);
}

void check_run_options(const Arguments& arguments) {
  if (arguments.has("shard") && trim(arguments.last("label").value_or("")).empty())
    throw InputError(
        "--shard needs a --label that is unique to this night; shards are merged by it");
  if (arguments.has("baseline") && (arguments.has("shard") || arguments.has("resume")))
    throw InputError("--baseline may make a comparison, which can be neither sharded nor resumed");
  for (const std::string other : {"baseline", "shard", "resume", "explain"}) {
    if (arguments.has("commits") && arguments.has(other))
      throw InputError("give --commits or --" + other + ", not both");
  }
}

// People get each commit's first line as it comes, and programs get the list of runs.
Status fill_in_history(const Requests& requests, const std::string& range, Format format,
                       ProgressDisplay& display) {
  Status worst = Status::kClean;
  std::vector<results::RunOverview> runs;
  run_commits(requests, range, [&](const CommitOutcome& outcome) {
    display.clear();
    if (!outcome.run) {
      say(fmt::format("{:.8}  has no run: {}", outcome.commit, outcome.problem));
      worst = Status::kBroken;
      return;
    }
    const auto& [info, summary] =
        runs.emplace_back(results::RunOverview{outcome.run->info, summarise(*outcome.run)});
    worst = std::max(worst, summary.status);
    const results::Headline line = headline(*outcome.run, summary);
    if (format == Format::kTable)
      print(fmt::format("{:.8}  run {}  {} {}\n", outcome.commit, info.number, line.word,
                        results::printable(line.sentences())));
  });
  if (format != Format::kTable) print(render(runs, format));
  return worst;
}

Status execute_run(const Arguments& arguments) {
  const results::ReportOptions report = report_options_of(arguments);
  check_run_options(arguments);
  ProgressDisplay display("measuring");
  const std::filesystem::path root = project_of(arguments);
  const bool moves =
      arguments.has("commits") || (!root.empty() && root != std::filesystem::current_path());
  RunRequest archived = archive_request_of(arguments);
  if (moves) archived.database = absolute(archived.database);
  Requests requests;
  for (const Target& target : targets_of(arguments)) {
    RunRequest& request = requests.emplace_back(request_of(arguments, target, display));
    request.database = archived.database;
    request.is_whole_project = !root.empty() && !arguments.has("name") && target.selectors.empty();
  }
  const WorkingFolder inside(root);
  if (arguments.has("commits"))
    return fill_in_history(requests, arguments.required("commits", "a range like v1.0..main"),
                           report.format, display);
  const Target& first = requests[0].target;
  const Stated stated{!arguments.operands.empty() || !first.selectors.empty(),
                      first.options != SubjectOptions()};
  results::Run made = arguments.has("resume") ? resume_run(requests, stated)
                      : arguments.has("baseline")
                          ? run_against(requests, arguments.required("baseline", "a commit"))
                          : run_against_baselines(requests);
  display.clear();
  explain_findings(archived, explained_of(arguments), made);
  print(render(made, report));
  return summarise(made).status;
}

}  // namespace

Command run_command() {
  return {{"run", "[SUITE]", 0, 1, "measure a suite, store the timings, and judge them"},
          declare_run_options,
          execute_run,
          R"text(
Each case is timed in turns with its baseline, which is an archived build of an earlier commit. The
first run sets the baselines. Operators also have auto's choice of threads judged against always and
never. SUITE chooses among operators, and is a name (default: quick) or a TOML file.

--program and --lib may be repeated, and all are gated as one run. Without either, the subjects of
opbench.toml are built and gated, or with --name one of them. Without that file, it is the built-in
library. A commit's trailer `Opbench-Accept: GLOB` accepts the findings that match.

--commits fills in history. It builds the commits of a range along their first parents, in a
temporary worktree, and shows the stored run of one that has it. It exits with the worst status.

--resume finishes the latest run, or the latest with the given --label and --shard. It keeps that
run's cases and settings, and refuses another build or machine. A finished run of the same cases and
build is shown again, and otherwise a new run starts. So a job that may restart can always pass it.

--budget measures red cases first, then those that have waited longest, and muted ones last. It
always finishes the cases that look slower, which may take some seconds more. The report says what
was left out, and that does not fail the run.

--shard splits the cases by their sizes, and keeps the three modes of a decision together. Start
each shard from a copy of the database, and join them with `opbench merge`.

--baseline COMMIT builds that commit in a temporary worktree, unless the database has it as the
baseline. A baseline that was built outside git, or with uncommitted changes, needs the database.

Examples:
  opbench run                                  # What opbench.toml lists, or the built-in operators
  opbench run --program build/my_bench --filter 'BM_sort/*' -- --its-own-flag
  opbench run --program bench.py --python env/bin/python
  opbench run --program build/tool --as command -- data.bin
  opbench run --lib build/libmine.so --op 'sig*' --shape 2^10..2^20 --all
  opbench run nightly --shard 2/4 --label 2027-01-31 --budget 45m --resume
)text"};
}

}  // namespace opbench::harness

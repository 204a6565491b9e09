#include "harness/cli/options.h"
#include "harness/cli/progress.h"
#include "harness/run/stored_run.h"

namespace opbench::harness {
namespace {

void declare(Options& options) {
  declare_selectors(options);
  declare_measuring(options);
  declare_report(options);
}

Status run(const Arguments& arguments) {
  const results::ReportOptions report = report_options_of(arguments);
  ProgressDisplay display("measuring");
  const results::Run made = make_run({
      .target = target_of(arguments, arguments.operands.empty() ? "quick" : arguments.operands[0]),
      .database = database_of(arguments),
      .label = arguments.last("label").value_or(""),
      .limits = limits_of(arguments),
      .workers = workers_of(arguments),
      .progress = [&](const Progress& progress) { display.show(progress); },
  });
  display.clear();
  print(render(made, report));
  return summarise(made).status;
}

}  // namespace

Command run_command() {
  return {"run",
          "[SUITE]",
          0,
          1,
          "measure a suite, store the timings, and judge them",
          "Each case is timed against its baseline, the first build that measured it, and auto's "
          "choice\n"
          "of threads against always and never. SUITE is a name (default: quick) or a TOML file.",
          "  opbench run\n"
          "  opbench run tuning --dtype float32 --label before-refactor\n"
          "  opbench run --op 'sig*' --shape 2^10..2^20 --all\n",
          declare,
          run};
}

}  // namespace opbench::harness

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/run/baseline_run.h"

namespace opbench::harness {
namespace {

Status run(const Arguments& arguments) {
  const results::ReportOptions report = report_options_of(arguments);
  ProgressDisplay display("measuring");
  const results::Run made =
      run_against_baselines(request_of(arguments, suite_of(arguments, 0, "quick"), display));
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
          declare_run,
          run};
}

}  // namespace opbench::harness

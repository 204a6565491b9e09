#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/explain/explain.h"
#include "results/gate/imports.h"
#include "results/judge/summary.h"
#include "results/report/sweep_report.h"

namespace opbench::harness {
namespace {

void declare_check_options(Options& options) {
  declare_stored_run(options);
  declare_report(options);
  declare_trust(options);
}

Status execute_check(const Arguments& arguments) {
  const results::ReportOptions report = report_options_of(arguments);
  run_number_of(arguments);  // It reports a bad number even if there is no database.
  auto database = open_database(database_of(arguments), Database::Access::kRead);
  results::Run stored = stored_run_of(arguments, database);
  explain_findings(archive_request_of(arguments), explained_of(arguments), stored);
  print(stored.info.command == "sweep" ? render_sweep(stored, report) : render(stored, report));
  return summarise(stored).status;
}

}  // namespace

Command check_command() {
  return {{"check", "[RUN]", 0, 1, "show the verdicts of a stored run, and exit by them"},
          declare_check_options,
          execute_check,
          R"text(
RUN is a number from `opbench runs`. Without one, the worst of these is shown: the latest run, each
library's latest night, and any earlier finding that has not been measured again. Only --explain
measures anything. Findings that are accepted or muted by now do not count.

So a sweep or a narrow run does not turn a red night green. A program's latest import counts too,
with those from other kinds of machine in the 12 hours before it. --lib, --program, --name and
--label narrow the runs that count. In a checkout, the runs of other branches do not count.

Examples:
  opbench check
  opbench check 7 --format json
)text"};
}

}  // namespace opbench::harness

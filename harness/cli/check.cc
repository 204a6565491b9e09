#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "results/report/sweep_report.h"
#include "results/store/reader.h"
#include "results/store/schema.h"

namespace opbench::harness {
namespace {

void declare(Options& options) {
  declare_stored_run(options);
  declare_report(options);
}

Status run(const Arguments& arguments) {
  const results::ReportOptions report = report_options_of(arguments);
  run_number_of(arguments);  // A bad one is named even where there is no database.
  auto database = open_database(database_of(arguments), results::Database::Access::kRead);
  const results::Run stored = stored_run_of(arguments, database);
  print(stored.info.command == "sweep" ? render_sweep(stored, report) : render(stored, report));
  return summarise(stored).status;
}

}  // namespace

Command check_command() {
  return {"check",
          "[RUN]",
          0,
          1,
          "show the verdicts of a stored run, and exit by them",
          "RUN is a number from `opbench runs`. Without one, the worst of these is shown: the "
          "latest run,\n"
          "each library's latest night, and any earlier finding that has not been measured again.\n"
          "Nothing is measured. Findings that are accepted or muted by now do not count.",
          "  opbench check\n"
          "  opbench check 7 --format json\n",
          declare,
          run};
}

}  // namespace opbench::harness

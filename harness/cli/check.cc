#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "results/report/sweep_report.h"
#include "results/store/reader.h"
#include "results/store/schema.h"

namespace opbench::harness {
namespace {

Status run(const Arguments& arguments) {
  const results::ReportOptions report = report_options_of(arguments);
  const std::optional<std::int64_t> number = run_number_of(arguments);
  auto database = open_database(database_of(arguments), results::Database::Access::kRead);
  const results::Run stored = read_run(database, number);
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
          "RUN is a number from `opbench runs`; the default is the latest. Nothing is measured.\n"
          "Findings that are accepted or muted by now do not count. An imported run is judged by\n"
          "the runs before it.",
          "  opbench check\n"
          "  opbench check 7 --format json\n",
          declare_report,
          run};
}

}  // namespace opbench::harness

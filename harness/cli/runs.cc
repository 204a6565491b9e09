#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "results/gate/check.h"
#include "results/gate/imports.h"
#include "results/report/run_list.h"

namespace opbench::harness {
namespace {

void declare_runs_options(Options& options) {
  options.add_options()("limit", value("N"), "only the latest N runs (default: all)");
  declare_strictness(options);
}

Status execute_runs(const Arguments& arguments) {
  const Format format = format_of(arguments);
  std::optional<std::int64_t> limit;
  if (const auto text = arguments.last("limit")) {
    limit = at("--limit", [&] { return parse_positive(*text, "a number of runs"); });
  }
  auto database = open_database(database_of(arguments), Database::Access::kRead);
  print(render(read_overviews(database, limit, strictness_of(arguments)), format));
  return Status::kClean;
}

}  // namespace

Command runs_command() {
  return {{"runs", "", 0, 0, "list the stored runs"}, declare_runs_options, execute_runs, R"text(
Oldest first, each with what it said when it ended. `opbench check RUN` shows one in full, with what
has been accepted or muted since.

Examples:
  opbench runs --limit 10
  opbench runs --db nightly.db --format csv
)text"};
}

}  // namespace opbench::harness

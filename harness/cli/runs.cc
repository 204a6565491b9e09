#include "harness/cases/words.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "results/report/run_list.h"
#include "results/store/reader.h"
#include "results/store/schema.h"

namespace opbench::harness {
namespace {

void declare(Options& options) {
  options.add_options()("limit", value("N"), "only the latest N runs (default: all)");
  declare_strictness(options);
}

Status run(const Arguments& arguments) {
  const results::Format format = format_of(arguments);
  std::optional<std::int64_t> limit;
  if (const auto text = arguments.last("limit")) {
    limit = at("--limit", [&] { return parse_positive(*text, "a number of runs"); });
  }
  auto database = open_database(database_of(arguments), results::Database::Access::kRead);
  print(render(read_overviews(database, limit, strictness_of(arguments)), format));
  return Status::kClean;
}

}  // namespace

Command runs_command() {
  return {"runs",
          "",
          0,
          0,
          "list the stored runs",
          "Oldest first, each with its result. `opbench check RUN` shows one in full.",
          "  opbench runs --limit 10\n"
          "  opbench runs --db nightly.db --format csv\n",
          declare,
          run};
}

}  // namespace opbench::harness

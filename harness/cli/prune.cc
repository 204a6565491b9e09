#include "results/store/prune.h"

#include <fmt/format.h>

#include "harness/cases/quantities.h"
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "results/report/units.h"
#include "results/store/schema.h"

namespace opbench::harness {
namespace {

void declare(Options& options) {
  options.add_options()("older-than", value("DAYS"), "what is old (default: 30d)");
  options.add_options()("dry-run", "only say what would go");
}

Status run(const Arguments& arguments) {
  using Access = results::Database::Access;
  const results::Format format = format_of(arguments);
  const std::int64_t days =
      at("--older-than", [&] { return parse_days(arguments.last("older-than").value_or("30d")); });
  const bool dry_run = arguments.has("dry-run");
  const results::Pruned pruned = [&] {
    if (!dry_run)
      return prune(Ledger(database_of(arguments), say, Access::kUpdate).database(), days, false);
    auto database = open_database(database_of(arguments), Access::kRead);
    return prune(database, days, true);
  }();
  if (format == results::Format::kTable) {
    print(fmt::format("{} {} of {}, and {} ({}).\n", dry_run ? "Would drop" : "Dropped",
                      results::count_of(pruned.samples, "raw sample"),
                      results::count_of(pruned.runs, "run"),
                      results::count_of(pruned.archives, "archived build"),
                      results::format_bytes(static_cast<double>(pruned.archive_bytes))));
  } else {
    print(render({{"dry_run", "runs", "samples", "archives", "archive_bytes"},
                  {{dry_run, pruned.runs, pruned.samples, pruned.archives, pruned.archive_bytes}}},
                 "pruned", format));
  }
  return Status::kClean;
}

}  // namespace

Command prune_command() {
  return {"prune",
          "",
          0,
          0,
          "drop old raw samples, and archived builds that nothing needs",
          "Times, verdicts and decisions stay, and so do the builds that are baselines, those of "
          "recent runs,\n"
          "and each library's latest.",
          "  opbench prune --dry-run\n"
          "  opbench prune --older-than 90d\n",
          declare,
          run};
}

}  // namespace opbench::harness

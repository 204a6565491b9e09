#include "results/gate/prune.h"

#include <fmt/format.h>

#include "harness/cases/quantities.h"
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/run/locked_database.h"
#include "results/gate/imports.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

void declare_prune_options(Options& options) {
  options.add_options()("older-than", value("DAYS"), "what is old (default: 30d)");
  options.add_options()("dry-run", "only say what would go");
}

Status execute_prune(const Arguments& arguments) {
  using Access = Database::Access;
  const Format format = format_of(arguments);
  const std::int64_t days =
      at("--older-than", [&] { return parse_days(arguments.last("older-than").value_or("30d")); });
  const bool dry_run = arguments.has("dry-run");
  const results::Pruned pruned = [&] {
    if (!dry_run)
      return prune(LockedDatabase(database_of(arguments), say, Access::kUpdate).database(), days,
                   false);
    auto database = open_database(database_of(arguments), Access::kRead);
    return prune(database, days, true);
  }();
  if (format == Format::kTable) {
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
  return {{"prune", "", 0, 0, "drop old raw samples, and archived builds that nothing needs"},
          declare_prune_options,
          execute_prune,
          R"text(
Times, verdicts and decisions stay, and so do the builds that are baselines, those of recent runs,
and each library's latest.

Examples:
  opbench prune --dry-run
  opbench prune --older-than 90d
)text"};
}

}  // namespace opbench::harness

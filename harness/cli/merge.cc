#include "results/gate/merge.h"

#include <fmt/ranges.h>

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/run/locked_database.h"
#include "results/report/headline.h"
#include "results/report/units.h"
#include "results/store/shards.h"

namespace opbench::harness {
namespace {

Status execute_merge(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const std::vector<std::filesystem::path> sources(arguments.operands.begin(),
                                                   arguments.operands.end());
  results::check_merge(database_of(arguments), sources);
  LockedDatabase locked(database_of(arguments), say);

  Table table{{"run", "label", "library", "shards", "cases", "missing_shards"}};
  Status status = Status::kClean;
  for (const auto& [info, cases, uncompared] : merge(locked.database(), sources)) {
    table.rows.push_back({info.number, info.label, info.build.library,
                          std::int64_t{info.shard.count}, cases,
                          results::cell(fmt::to_string(fmt::join(info.missing_shards, ",")))});
    if (uncompared > 0) {
      say(
          fmt::format("warning: run {} did not compare {} with the baselines here; start each "
                      "shard from a copy of this database",
                      info.number, results::count_of(uncompared, "case")));
    }
    if (info.missing_shards.empty()) continue;
    say(fmt::format("run {} is broken: {}", info.number, why_unfinished(info)));
    status = Status::kBroken;
  }
  const bool is_bare = table.rows.empty() && format == Format::kTable;
  print(is_bare ? "Merged; there were no shards to join.\n" : render(table, "merged", format));
  return status;
}

}  // namespace

Command merge_command() {
  return {
      {"merge", "DB...", 1, SIZE_MAX, "bring in other databases, and join their shards into runs"},
      nullptr,
      execute_merge,
      R"text(
What each DB has and --db lacks is copied: runs, baselines, waivers and archived builds. Shards with
one label become one run. It is safe to repeat, and exits with 3 while a shard is missing; `opbench
check` gives the verdict.

A label stands for one night. Shards of other cases or builds are refused, unless the builds are of
one clean commit. Of a shard that ran twice, the finished or else the later one counts. Another
database moves a baseline only if it started from the one that holds here.

Examples:
  opbench merge shard-*.db --db history.db && opbench check --db history.db --label 2027-01-31
)text"};
}

}  // namespace opbench::harness

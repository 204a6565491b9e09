#include "results/store/merge.h"

#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/run/ledger.h"
#include "results/report/format.h"
#include "results/report/headline.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

Status run(const Arguments& arguments) {
  const results::Format format = format_of(arguments);
  const std::vector<std::filesystem::path> sources(arguments.operands.begin(),
                                                   arguments.operands.end());
  results::check_merge(database_of(arguments), sources);
  Ledger ledger(database_of(arguments), say);

  results::Table table{{"run", "label", "library", "shards", "cases", "missing_shards"}};
  Status status = Status::kClean;
  for (const auto& [info, cases, uncompared] : merge(ledger.database(), sources)) {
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
  const bool is_bare = table.rows.empty() && format == results::Format::kTable;
  print(is_bare ? "Merged; there were no shards to join.\n" : render(table, "merged", format));
  return status;
}

}  // namespace

Command merge_command() {
  return {
      "merge",
      "DB...",
      1,
      std::numeric_limits<std::size_t>::max(),
      "bring in other databases, and join their shards into runs",
      "What each DB has and --db lacks is copied: runs, baselines, waivers and archived builds.\n"
      "Shards with one label become one run. It is safe to repeat, and exits with 3 while a shard\n"
      "is missing; `opbench check` gives the verdict.",
      "  opbench merge shard-*.db --db history.db && opbench check --db history.db --label "
      "2027-01-31\n",
      [](Options& /*options*/) {},
      run};
}

}  // namespace opbench::harness

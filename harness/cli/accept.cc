#include <fmt/format.h>

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/system/git.h"
#include "results/gate/imports.h"
#include "results/gate/waivers.h"
#include "results/report/units.h"
#include "results/store/ancestry.h"

namespace opbench::harness {
namespace {

using results::Accepted;

void declare_accept_options(Options& options) {
  declare_statement(options);
  options.add_options()("run", value("N"),
                        "the run whose findings to accept (default: each case's latest)");
}

std::string effect_of(const Accepted& one) {
  if (one.verdict == "wrong") return "this choice passes";
  if (!one.was_timed) return "it may be absent";
  if (one.baseline.empty()) return "this level passes";
  return fmt::format("the baseline is {} {:.8}{}", one.library, one.baseline,
                     one.reach == results::Reach::kEveryMachine ? "" : " on this kind of machine");
}

Table for_people(const std::vector<Accepted>& accepted) {
  Table table{{"accepted", "case", "change", "run", "from now on"}};
  for (const Accepted& one : accepted) {
    const bool is_finding = one.verdict == "slower" || one.verdict == "wrong" || !one.was_timed ||
                            (one.verdict == "environment" && one.reach == results::Reach::kNone);
    table.rows.push_back({is_finding ? one.verdict : "gap", one.name,
                          one.ratio ? results::format_change(*one.ratio) : "", one.run,
                          effect_of(one)});
  }
  return table;
}

Table for_programs(const std::vector<Accepted>& accepted, const results::Statement& statement) {
  Table table{{"case", "library", "run", "verdict", "ratio", "baseline_hash", "who", "reason"}};
  for (const Accepted& one : accepted) {
    table.rows.push_back({one.name, one.library, one.run, one.verdict, results::cell(one.ratio),
                          results::cell(one.baseline), statement.who, statement.reason});
  }
  return table;
}

Status execute_accept(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const results::Statement statement = statement_of(arguments);
  std::optional<std::int64_t> number;
  if (const auto text = arguments.last("run")) {
    number = at("--run", [&] { return parse_positive(*text, "a run's number"); });
  }
  auto database = open_database(database_of(arguments), Database::Access::kUpdate);
  const std::vector<Accepted> accepted =
      accept(database, statement, number, viewpoint_on(read_commits(database)));
  print(render(is_for_programs(format) ? for_programs(accepted, statement) : for_people(accepted),
               "accepted", format));
  if (std::ranges::any_of(accepted, &Accepted::is_dirty)) {
    say(
        fmt::format("warning: the build has uncommitted changes, so this holds only until the next "
                    "commit; give that the trailer `Opbench-Accept: {}`",
                    statement.pattern));
  }
  return Status::kClean;
}

}  // namespace

Command accept_command() {
  return {
      {"accept", "PATTERN --reason TEXT", 1, 1, "accept slowdowns and wrong decisions for good"},
      declare_accept_options,
      execute_accept,
      R"text(
The build that was slower, or that could not be compared, becomes the baseline of the matching
cases. One that is gone may stay so. A wrong OpenMP decision passes while auto keeps making it.
This holds for the descendants of its commit. Without --run, other branches' runs are left alone.
Cases that were not flagged keep their baselines. With --lib, only that library's cases match.

Where a baseline is broken or is for another architecture, it moves for this kind of machine only. A
failed case can be accepted once later runs leave it out. For an imported case, the present time
becomes the one to keep. The view `acceptances` records who accepted what, and why.

Examples:
  opbench accept 'sigmoid/*' --reason 'now correctly rounded'
  opbench accept '*/int8/*' --run 41 --reason 'saturates' --by 'kernel team'
)text"};
}

}  // namespace opbench::harness

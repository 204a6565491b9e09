#include <fmt/format.h>

#include "harness/cases/quantities.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "results/gate/imports.h"
#include "results/gate/waivers.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

void declare_mute_options(Options& options) {
  declare_statement(options);
  options.add_options()("until", value("DATE"), "the last day of the mute, in UTC: 2027-01-31");
}

Status execute_mute(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const results::Statement statement = statement_of(arguments);
  const std::string date = arguments.required("until", "a mute must expire; `accept` is for good");
  const std::string until = at("--until", [&] { return parse_date(date); });
  auto database = open_database(database_of(arguments), Database::Access::kUpdate);
  const std::int64_t cases = mute(database, statement, until);
  if (format == Format::kTable) {
    const std::string effect =
        until < today(database) ? "No longer muted" : "Muted through " + until;
    print(results::printable(fmt::format("{}: {}, {}.", effect, statement.pattern,
                                         results::count_of(cases, "case"))) +
          '\n');
  } else {
    print(render({{"pattern", "cases", "until", "who", "reason"},
                  {{statement.pattern, cases, until, statement.who, statement.reason}}},
                 "mutes", format));
  }
  return Status::kClean;
}

}  // namespace

Command mute_command() {
  return {{"mute", "PATTERN --reason TEXT --until DATE", 1, 1,
           "let slowdowns and wrong decisions pass until a date"},
          declare_mute_options,
          execute_mute,
          R"text(
The matching cases are still measured and reported, and keep their baselines; a failed one still
breaks the run. Muting a pattern again replaces its date, and a past date ends the mute. With
--lib, only that library's cases match.

Examples:
  opbench mute 'gamma/*' --reason 'a fix is in review' --until 2027-01-31
)text"};
}

}  // namespace opbench::harness

#include <fmt/format.h>

#include "harness/cases/quantities.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/cli/statement.h"
#include "results/report/units.h"
#include "results/store/schema.h"

namespace opbench::harness {
namespace {

void declare(Options& options) {
  declare_statement(options);
  options.add_options()("until", value("DATE"), "the last day of the mute, in UTC: 2027-01-31");
}

Status run(const Arguments& arguments) {
  const results::Format format = format_of(arguments);
  const results::Statement statement = statement_of(arguments);
  const std::string date = arguments.required("until", "a mute must expire; `accept` is for good");
  const std::string until = at("--until", [&] { return parse_date(date); });
  auto database = open_database(database_of(arguments), results::Database::Access::kUpdate);
  const std::int64_t cases = mute(database, statement, until);
  if (format == results::Format::kTable) {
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
  return {"mute",
          "PATTERN --reason TEXT --until DATE",
          1,
          1,
          "let slowdowns and wrong decisions pass until a date",
          "The matching cases are still measured and reported, and keep their baselines; a failed "
          "one still\n"
          "breaks the run. Muting a pattern again replaces its date, and a past date ends the "
          "mute. With\n"
          "--lib, only that library's cases match.",
          "  opbench mute 'gamma/*' --reason 'a fix is in review' --until 2027-01-31\n",
          declare,
          run};
}

}  // namespace opbench::harness

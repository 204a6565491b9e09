#include "harness/cases/quantities.h"
#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/system/git.h"
#include "results/gate/imports.h"
#include "results/report/history_report.h"
#include "results/store/ancestry.h"
#include "results/store/timelines.h"

namespace opbench::harness {
namespace {

void declare_history_options(Options& options) {
  options.add_options()("since", value("DATE"),
                        "show runs from this day on, or from so long ago: 30d");
  options.add_options()("label", value("GLOB"), "only runs with such a label");
  options.add_options()("machine", value("TEXT"), "only kinds of machine whose name holds this");
}

Status execute_history(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const std::string since =
      arguments.has("since")
          ? at("--since", [&] { return parse_past_day(*arguments.last("since")); })
          : "";
  auto database = open_database(database_of(arguments), Database::Access::kRead);
  const std::string library = library_name_of(arguments);
  const auto timelines = read_timelines(
      database,
      {arguments.operands[0], library, arguments.last("label").value_or(""),
       arguments.last("machine").value_or(""),
       lineages_in_view(read_ancestry(database), viewpoint_on(read_commits(database)), library)});
  write_history(timelines, since, format, print);
  return Status::kClean;
}

}  // namespace

Command history_command() {
  return {{"history", "PATTERN", 1, 1, "show how cases' times went, and what changed for good"},
          declare_history_options,
          execute_history,
          R"text(
For each case and kind of machine: a sparkline, the level of late, and each lasting change with its
size, its commits, and whether the code or the environment moved. PATTERN is a name or a glob.
In a checkout it shows the ancestors of HEAD, and elsewhere those of the latest run.

The cause is `code` if a pair found the change, or if the build changed and the other cases did not
move. It is `environment` if the baseline moved too, or if the build is the same. The level is the
median of up to ten runs since the last change.

Examples:
  opbench history 'sigmoid/*/float32/*'
  opbench history '*' --since 30d --label 'nightly-*' --format json
)text"};
}

}  // namespace opbench::harness

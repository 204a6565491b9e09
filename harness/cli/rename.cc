#include "results/gate/rename.h"

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "results/gate/imports.h"

namespace opbench::harness {
namespace {

Status execute_rename(const Arguments& arguments) {
  const Format format = format_of(arguments);
  auto database = open_database(database_of(arguments), Database::Access::kUpdate);
  Table table{{"case", "former_case", "library"}};
  for (const auto& [library, former, name] :
       rename_cases(database, trim(arguments.operands[0]), trim(arguments.operands[1]),
                    library_name_of(arguments)))
    table.rows.push_back({name, former, library});
  print(render(table, "renamed", format));
  if (format == Format::kTable)
    say("The next `opbench run` compares them with their old baselines.");
  return Status::kClean;
}

}  // namespace

Command rename_command() {
  return {{"rename", "OLD NEW", 2, 2, "let a renamed benchmark keep its baseline and history"},
          nullptr,
          execute_rename,
          R"text(
`run` follows a rename by itself where the match is clear. Otherwise it finds one case missing and
another new, and this joins the two, on every branch. OLD and NEW are whole names, or their starts
up to a slash. They are no patterns.

Examples:
  opbench rename BM_sort BM_stable_sort
  opbench rename BM_parse/small BM_parse/64 --name json_bench
)text"};
}

}  // namespace opbench::harness

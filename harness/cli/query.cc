#include <iostream>
#include <iterator>

#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "results/gate/imports.h"

namespace opbench::harness {
namespace {

void declare_query_options(Options& options) {
  options.add_options()("schema", "list the views and their columns instead");
}

Table views_of(Database& database) {
  Table table{{"view", "columns"}};
  results::Rows rows = database.query(
      "SELECT view.name, group_concat(field.name, ', ') FROM sqlite_schema view, "
      "pragma_table_info(view.name) field"
      " WHERE view.type = 'view' AND view.name NOT GLOB 'reported_*' GROUP BY view.name");
  while (rows.next()) table.rows.push_back({rows.get<std::string>(), rows.get<std::string>()});
  return table;
}

Status execute_query(const Arguments& arguments) {
  const Format format = format_of(arguments);
  if (arguments.has("schema") != arguments.operands.empty())
    throw InputError("give either one SQL statement, in quotes, or --schema");
  auto database = open_database(database_of(arguments), Database::Access::kRead);
  if (arguments.has("schema")) {
    print(render(views_of(database), "views", format));
    return Status::kClean;
  }
  std::string sql = arguments.operands[0];
  if (sql == "-") sql.assign(std::istreambuf_iterator<char>(std::cin), {});
  print(render(database.ask(sql), "rows", format));
  return Status::kClean;
}

}  // namespace

Command query_command() {
  return {{"query", "SQL", 0, 1, "ask the database a question, read-only"},
          declare_query_options,
          execute_query,
          R"text(
SQL is one SELECT on the views, or - to read it from standard input. The main views are runs,
timings, verdicts and omp_decisions.

Examples:
  opbench query "SELECT run, time_ns FROM timings WHERE case_name = 'relu/forward/float32/784/auto'"
  opbench query --schema
)text"};
}

}  // namespace opbench::harness

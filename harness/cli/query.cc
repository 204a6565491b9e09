#include <iostream>
#include <iterator>

#include <fmt/format.h>

#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "results/store/schema.h"

namespace opbench::harness {
namespace {

void declare(Options& options) {
  options.add_options()("schema", "list the views and their columns instead");
}

results::Table views_of(results::Database& database) {
  results::Table table{{"view", "columns"}};
  results::Rows rows = database.query(
      "SELECT view.name, group_concat(field.name, ', ') FROM sqlite_schema view, "
      "pragma_table_info(view.name) field"
      " WHERE view.type = 'view' GROUP BY view.name");
  while (rows.next()) table.rows.push_back({rows.get<std::string>(), rows.get<std::string>()});
  return table;
}

Status run(const Arguments& arguments) {
  const results::Format format = format_of(arguments);
  if (arguments.has("schema") != arguments.operands.empty())
    throw InputError("give either one SQL statement, in quotes, or --schema");
  auto database = open_database(database_of(arguments), results::Database::Access::kRead);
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
  return {"query",
          "SQL",
          0,
          1,
          "ask the database a question, read-only",
          "SQL is one SELECT on the views, or - to read it from standard input. The main views are "
          "runs,\n"
          "timings, verdicts and omp_decisions.",
          "  opbench query \"SELECT run, time_ns FROM timings WHERE case_name = "
          "'relu/forward/float32/784/auto'\"\n"
          "  opbench query --schema\n",
          declare,
          run};
}

}  // namespace opbench::harness

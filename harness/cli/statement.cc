#include "harness/cli/statement.h"

#include "harness/cli/options.h"
#include "harness/system/machine.h"

namespace opbench::harness {

void declare_statement(Options& options) {
  options.add_options()("reason", value("TEXT"), "why; it is recorded, and reports show it");
  options.add_options()("by", value("NAME"),
                        "who says so (default: git's user.name, else your login)");
}

results::Statement statement_of(const Arguments& arguments) {
  results::Statement statement;
  statement.pattern = trim(arguments.operands[0]);
  statement.reason = arguments.required("reason", "say why, for whoever reads the report");
  const auto who =
      arguments.has("by") ? arguments.last("by") : output_of({"git", "config", "user.name"});
  statement.who = trim(who.value_or(""));
  if (statement.who.empty()) statement.who = this_account();
  statement.library = library_name_of(arguments);
  return statement;
}

}  // namespace opbench::harness

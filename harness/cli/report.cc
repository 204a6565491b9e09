#include <fmt/format.h>

#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/cli/site.h"
#include "harness/explain/explain.h"
#include "results/gate/imports.h"
#include "results/report/junit.h"
#include "results/site/site.h"

namespace opbench::harness {
namespace {

void declare_report_options(Options& options) {
  declare_stored_run(options);
  options.add_options()("html", value("FILE"),
                        "one page with the verdict, every case and charts; it works offline");
  options.add_options()("markdown", value("FILE"),
                        "a summary that fits a comment on a pull request");
  options.add_options()("junit", value("FILE"),
                        "JUnit XML, with a test for each case and decision");
  declare_repository(options);
  declare_explain(options);
  declare_trust(options);
}

Status execute_report(const Arguments& arguments) {
  results::ReportOptions options = report_options_of(arguments);
  std::map<std::string, std::filesystem::path> files;
  for (const char* kind : {"html", "markdown", "junit"}) {
    const auto file = output_file_of(arguments, kind);
    if (!file) continue;
    for (const auto& [other, taken] : files) {
      if (absolute(taken).lexically_normal() == absolute(*file).lexically_normal())
        throw InputError(fmt::format("--{} and --{} both name {}", other, kind, file->string()));
    }
    files[kind] = *file;
  }
  if (files.empty())
    throw InputError("name a file with --html, --markdown or --junit; - is standard output");

  auto database = open_database(database_of(arguments), Database::Access::kRead);
  results::Run stored = stored_run_of(arguments, database);
  explain_findings(archive_request_of(arguments), explained_of(arguments), stored);
  options.format = Format::kMarkdown;
  for (const auto& [kind, file] : files) {
    const std::string text = kind == "html"    ? report_page(database, stored, options.invocation,
                                                             repository_of(arguments, database))
                             : kind == "junit" ? to_junit(stored, options.invocation)
                                               : render(stored, options);
    file == "-" ? print(text) : save(file, text);
  }
  return Status::kClean;
}

}  // namespace

Command report_command() {
  return {{"report", "[RUN]", 0, 1, "write a stored run as HTML, Markdown or JUnit"},
          declare_report_options,
          execute_report,
          R"text(
RUN is by default the one that `check` shows. A FILE of - is standard output. It exits with 0 once
the files are written; `opbench check` gives the verdict.

The HTML page works offline. It has each case's last 180 runs, or fewer of over 3,000 cases;
`opbench site` has them all. The Markdown fits in a comment on a pull request. JUnit has a test for
each case and decision, and skips those that are unchecked, inconclusive, accepted or muted.

Examples:
  opbench report --html report.html --explain 3
  opbench report 41 --markdown comment.md --junit results.xml
)text"};
}

}  // namespace opbench::harness

#include "harness/cli/site.h"

#include <fmt/format.h>

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/system/checkout.h"
#include "harness/system/git.h"
#include "results/gate/imports.h"
#include "results/report/units.h"
#include "results/site/folder.h"

namespace opbench::harness {
namespace {

Status execute_site(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const std::filesystem::path folder = arguments.operands[0];
  if (folder.empty()) throw InputError("the folder's name is empty");
  auto database = open_database(database_of(arguments), Database::Access::kRead);
  const auto [runs, written, bytes] =
      write_site(database, folder, repository_of(arguments, database));
  const std::string page = folder / "index.html";
  if (is_for_programs(format)) {
    print(
        render(results::Table{{"page", "runs", "written", "bytes"}, {{page, runs, written, bytes}}},
               "sites", format));
  } else {
    print(fmt::format("Wrote {} of {}; the site takes {}. Open {}\n",
                      results::format_count(written), results::count_of(runs, "run"),
                      results::format_bytes(static_cast<double>(bytes)), results::printable(page)));
  }
  return Status::kClean;
}

}  // namespace

void declare_repository(Options& options) {
  options.add_options()("repository", value("URL"),
                        "where commits link to (default: this checkout's origin)");
}

results::RepositoryLinks repository_of(const Arguments& arguments, Database& database) {
  if (const auto given = arguments.last("repository")) {
    const results::RepositoryLinks links = results::links_of(trim(*given));
    if (!links.commit.empty()) return links;
    throw InputError(fmt::format(
        "--repository: \"{}\" names no host and path; use one like https://github.com/OWNER/NAME",
        *given));
  }
  const results::Viewpoint view = viewpoint_on(database.column<std::string>(
      "SELECT DISTINCT git_commit FROM runs WHERE git_commit NOT NULL"));
  if (view.ancestors.empty() && view.others.empty()) return {};
  return results::links_of(ask_git(".", {"remote", "get-url", "origin"}).value_or(""));
}

Command site_command() {
  return {{"site", "FOLDER", 1, 1, "write the whole history as a static site"},
          declare_repository,
          execute_site,
          R"text(
The site has the open findings, the trends, each run's report, and a page for each case, operator
and commit. It works from a file, from any web server and offline. Given a folder that holds the
site already, it writes only what has changed. It touches nothing there but index.html and
opbench-data.

The site shows the names of cases, machines, branches and people, the reasons of acceptances, and
the commands that reproduce findings. Publish it only where those may be read.

Examples:
  opbench site public
  opbench site public --db history/opbench.db --repository https://github.com/OWNER/NAME
)text"};
}

}  // namespace opbench::harness

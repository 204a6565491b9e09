#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <set>

#include <fmt/format.h>

#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "results/gate/imports.h"
#include "results/gate/intake.h"
#include "results/store/reader.h"
#include "results/store/schema.h"

namespace opbench::harness {
namespace {

using results::Imported;
using results::Intake;

void declare_import_options(Options& options) {
  options.add_options()("commit", value("TEXT"), "for files that name no commit");
  options.add_options()("machine", value("NAME"),
                        "the kind of machine, which files describe but do not name");
  options.add_options()("date", value("DATE"),
                        "for files that have no date (default: when each was last changed)");
  options.add_options()("label", value("TEXT"), "a name for these runs");
  options.add_options()("threshold", value("PERCENT"),
                        "the least change that will count (default: 3%)");
}

std::string date_for(const std::string& file, const Arguments& arguments) {
  if (const auto given = arguments.last("date")) {
    std::string date = results::normal_date(trim(*given));
    if (date.empty())
      throw InputError(
          fmt::format("--date: \"{}\" is not like 2027-01-31 or 2027-01-31T02:00:00Z", *given));
    return date;
  }
  struct stat status {};
  stat(file.c_str(), &status);
  return results::utc_date(status.st_mtime);
}

Imported read(const std::string& file, const Arguments& arguments) {
  Imported imported = results::read_imported(file);
  if (imported.date.empty()) set_date(imported, date_for(file, arguments));
  if (imported.commit.empty()) imported.commit = trim(arguments.last("commit").value_or(""));
  const std::string machine = trim(arguments.last("machine").value_or(""));
  if (!machine.empty()) imported.machine.name = machine;
  if (imported.machine.name.empty() && imported.machine.cores == 0)
    imported.machine.name =
        imported.machine.processor.empty() ? "unknown" : imported.machine.processor;
  if (arguments.has("name")) imported.library = arguments.required("name", "it must not be blank");
  imported.label = arguments.last("label").value_or("");
  imported.threshold = limits_of(arguments).threshold;
  return imported;
}

const char* outcome_of(const Intake& intake, const Imported& imported) {
  if (intake.outcome == Intake::Outcome::kKnown) return "already there";
  if (intake.outcome == Intake::Outcome::kRestated) return "read again";
  return imported.is_partial ? "partial" : "imported";
}

Status execute_import(const Arguments& arguments) {
  const Format format = format_of(arguments);
  results::check_database(database_of(arguments));
  // Every file is read before any is stored. A year of them may not fit in memory, so each is read
  // again in its turn. A pipe cannot be read twice, so its contents are kept.
  struct Pending {
    std::string file;
    std::string date;
    std::optional<Imported> kept;
  };
  std::vector<Pending> files;
  for (const std::string& file : arguments.operands) {
    Imported imported = read(file, arguments);
    files.push_back({file, imported.date, {}});
    if (!std::filesystem::is_regular_file(file)) files.back().kept = std::move(imported);
  }
  std::ranges::stable_sort(files, {}, &Pending::date);

  auto database = open_database(database_of(arguments), Database::Access::kWrite);
  Table table{
      {"file", "run", "started", "library", "machine", "cases", "failed", "skipped", "outcome"}};
  std::set<std::int64_t> changed;
  std::set<std::string> warned;
  const auto store = [&](const Pending& pending) {
    const std::string& file = pending.file;
    const Imported imported = pending.kept ? *pending.kept : read(file, arguments);
    const auto count = [&](Verdict verdict) {
      return std::ranges::count(imported.cases, verdict, &CaseResult::verdict);
    };
    Intake intake = take_in(database, imported, OPBENCH_VERSION);
    changed.merge(intake.changed);
    std::ranges::copy(imported.warnings, std::back_inserter(intake.warnings));
    for (const std::string& warning : intake.warnings) {
      // Each warning is given once, since a year of files would repeat it for every night.
      if (warned.insert(warning).second) say(fmt::format("warning: {}: {}", file, warning));
    }
    if (imported.is_partial)
      say("warning: " + file +
          " is cut short; its whole rows are kept, and the run is marked partial");
    table.rows.push_back({file, number_of(database, intake.run), pending.date, imported.library,
                          imported.machine.kind(), std::ssize(imported.cases),
                          count(Verdict::kFailed), count(Verdict::kSkipped),
                          outcome_of(intake, imported)});
  };
  // One transaction holds both steps, so no run is ever seen without its verdicts.
  database.transaction([&] {
    std::ranges::for_each(files, store);
    judge_imports(database, changed);
  });
  print(render(table, "imports", format));
  return Status::kClean;
}

}  // namespace

Command import_command() {
  return {{"import", "FILE...", 1, SIZE_MAX, "store the results of other benchmark tools"},
          declare_import_options,
          execute_import,
          R"text(
It reads the files of Google Benchmark, nvbench, pytest-benchmark, hyperfine, Catch2, nanobench, asv
and PyTorch's operator_benchmark. Each file becomes one run at its own date. One that is there
already adds nothing. If any file is refused, none is stored. `opbench check` then gives the verdict.

Examples:
  opbench import results/*.json
  opbench import tonight.csv --commit "$(git rev-parse HEAD)" --machine ci-runner
)text"};
}

}  // namespace opbench::harness

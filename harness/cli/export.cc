#include "results/exchange/export.h"

#include <fmt/format.h>

#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "results/gate/check.h"
#include "results/gate/imports.h"
#include "results/store/reader.h"

namespace opbench::harness {
namespace {

// Writes one run at a time, since all of them may not fit in memory.
void write_csv(Database& database, std::optional<std::int64_t> only) {
  const auto timings_of = [&](std::int64_t run) {
    return database.ask(
        fmt::format("SELECT timings.*, started, label, git_commit, machine, command"
                    " FROM timings JOIN runs USING (run) WHERE run = {}",
                    run));
  };
  const auto runs = database.column<std::int64_t>(
      "SELECT run FROM runs WHERE run = coalesce(?, run) ORDER BY started, run", only);
  print(to_csv(timings_of(0)));
  for (const std::int64_t run : runs) print(csv_rows(timings_of(run)));
}

Status execute_export(const Arguments& arguments) {
  const Format format = arguments.has("format") ? format_of(arguments) : Format::kCsv;
  if (!is_for_programs(format))
    throw InputError("--format: export writes csv or json; `opbench query` has the others");
  const std::optional<std::int64_t> number = run_number_of(arguments);
  auto database = open_database(database_of(arguments), Database::Access::kRead);
  if (format == Format::kJson) {
    const results::Run run =
        read_part(database, find_part(database, number, library_name_of(arguments)));
    // A measured case's samples are not independent, so a U-test on them would raise false alarms.
    print(to_benchmark_json(run, run.info.is_imported() ? read_samples(database, run.info.id)
                                                        : results::Repetitions()));
    return Status::kClean;
  }
  // It throws for a run that does not exist.
  if (number) find_parts(database, number);
  write_csv(database, number);
  return Status::kClean;
}

}  // namespace

Command export_command() {
  return {{"export", "[RUN]", 0, 1, "write stored timings as CSV or Google Benchmark's JSON"},
          nullptr,
          execute_export,
          R"text(
CSV, the default, has a row for each timing of RUN, or of every run. --format json writes RUN, or
the latest run, for Google Benchmark's compare.py and other tools that read its files. An imported
run keeps every repetition.

Examples:
  opbench export > timings.csv
  opbench export 41 --format json > before.json
)text"};
}

}  // namespace opbench::harness

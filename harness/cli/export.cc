#include "results/exchange/export.h"

#include <fmt/format.h>

#include "harness/cli/command.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "results/store/reader.h"
#include "results/store/schema.h"

namespace opbench::harness {
namespace {

// A run at a time, since all of them may not fit the memory.
void write_csv(results::Database& database, std::optional<std::int64_t> only) {
  const auto timings_of = [&](std::int64_t run) {
    return database.ask(
        fmt::format("SELECT timings.*, started, label, git_commit, machine, command"
                    " FROM timings JOIN runs USING (run) WHERE run = {}",
                    run));
  };
  std::vector<std::int64_t> runs;
  for (results::Rows rows = database.query(
           "SELECT run FROM runs WHERE run = coalesce(?, run) ORDER BY started, run", only);
       rows.next();)
    runs.push_back(rows.get<std::int64_t>());
  print(to_csv(timings_of(0)));
  for (const std::int64_t run : runs) print(csv_rows(timings_of(run)));
}

Status run(const Arguments& arguments) {
  const results::Format format =
      arguments.has("format") ? format_of(arguments) : results::Format::kCsv;
  if (!is_for_programs(format))
    throw InputError("--format: export writes csv or json; `opbench query` has the others");
  const std::optional<std::int64_t> number = run_number_of(arguments);
  auto database = open_database(database_of(arguments), results::Database::Access::kRead);
  if (format == results::Format::kJson) {
    print(to_benchmark_json(read_run(database, number)));
    return Status::kClean;
  }
  // It throws for a run that does not exist.
  if (number) read_run_info(database, number);
  write_csv(database, number);
  return Status::kClean;
}

}  // namespace

Command export_command() {
  return {"export",
          "[RUN]",
          0,
          1,
          "write stored timings as CSV or Google Benchmark's JSON",
          "CSV, the default, has a row for each timing of RUN, or of every run. --format json "
          "writes RUN, or\n"
          "the latest run, for Google Benchmark's compare.py and other tools that read its files.",
          "  opbench export > timings.csv\n"
          "  opbench export 41 --format json > before.json\n",
          [](Options& /*options*/) {},
          run};
}

}  // namespace opbench::harness

#include <cmath>

#include <fmt/format.h>

#include "results/exchange/formats.h"

namespace opbench::results {
namespace {

// A command that fails is often quick, so its time must not count.
std::string failure_in(const Json& exit_codes) {
  for (const Json& code : exit_codes.items) {
    const auto status = code.as_number();
    if (status != 0.0)
      return status ? fmt::format("it exited with {}", *status) : "a signal ended it";
  }
  return "";
}

void add_cpu_time(CaseResult& result, const std::string& kind, std::optional<double> seconds) {
  if (seconds && std::isfinite(*seconds)) result.counters[kind + "_seconds"] = *seconds;
}

}  // namespace

Imported from_hyperfine_json(const Json& root) {
  Imported imported{.library = "hyperfine"};
  for (const Json& entry : root["results"].items) {
    if (!entry.is_whole) continue;
    CaseResult result = timed_case({entry.offset, entry["command"].text, 1e9,
                                    entry["median"].as_number(), numbers_in(entry["times"])});
    for (const char* kind : {"user", "system"}) add_cpu_time(result, kind, entry[kind].as_number());
    if (const std::string failure = failure_in(entry["exit_codes"]); !failure.empty())
      result = {result.name, {}, Verdict::kFailed, Evidence::kNone, failure};
    imported.cases.push_back(std::move(result));
  }
  return imported;
}

Imported from_hyperfine_csv(const CsvTable& table) {
  Imported imported{.library = "hyperfine"};
  for (const CsvRecord& record : table.records) {
    CaseResult result = timed_case(
        {record.offset, table.field(record, "command"), 1e9, table.number(record, "median")});
    for (const char* kind : {"user", "system"})
      add_cpu_time(result, kind, table.number(record, kind));
    imported.cases.push_back(std::move(result));
  }
  return imported;
}

}  // namespace opbench::results

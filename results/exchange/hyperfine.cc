#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "results/exchange/formats.h"
#include "results/history/timeline.h"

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

using Settings = std::map<std::string, std::string>;

// Before version 1.11, a row had one `parameter`, without its name.
Settings parameters_in(const Json& entry) {
  Settings parameters;
  const auto add = [&](const Json& value) {
    if (value.kind == Json::Kind::kText) parameters[value.key] = value.text;
    if (value.kind == Json::Kind::kNumber) parameters[value.key] = fmt::to_string(value.number);
  };
  std::ranges::for_each(entry["parameters"].items, add);
  add(entry["parameter"]);
  return parameters;
}

Settings parameters_in(const CsvTable& table, const CsvRecord& record) {
  constexpr std::string_view kPrefix = "parameter_";
  Settings parameters;
  for (std::size_t i = 0; i < std::min(table.header.size(), record.fields.size()); ++i) {
    const std::string column = trim(table.header[i]);
    if (lower(column) == "parameter") parameters["parameter"] = record.fields[i];
    if (lower(column).starts_with(kPrefix))
      parameters[column.substr(kPrefix.size())] = record.fields[i];
  }
  return parameters;
}

// `seconds_of` gives one of the row's numbers by its name.
CaseResult case_of_command(Timing timing, const Settings& parameters, const auto& seconds_of) {
  // hyperfine takes the shell's time off, and writes 0 where that leaves less.
  constexpr double kShellNoiseNs = 1e6;
  timing.name = with_parameters(timing.name, parameters);
  timing.summary = seconds_of("median");
  CaseResult result = timed_case(timing);
  for (const std::string kind : {"user", "system"}) {
    const std::optional<double> seconds = seconds_of(kind);
    if (seconds && std::isfinite(*seconds)) result.counters[kind + "_seconds"] = *seconds;
  }
  if (result.value == 0.0) result.counters[kResolution] = kShellNoiseNs;
  return result;
}

}  // namespace

Imported from_hyperfine_json(const Json& root) {
  Imported imported{.library = "hyperfine"};
  for (const Json& entry : root["results"].items) {
    if (!entry.is_whole) continue;
    const std::string& command = entry["command"].text;
    CaseResult result = case_of_command(
        {entry.offset, command, 1e9, {}, numbers_in(entry["times"])}, parameters_in(entry),
        [&](std::string_view key) { return entry[key].as_number(); });
    if (const std::string failure = failure_in(entry["exit_codes"]); !failure.empty())
      result = {result.name, {}, Verdict::kFailed, Evidence::kNone, failure};
    imported.cases.push_back(std::move(result));
    imported.stems.push_back(command);
  }
  return imported;
}

Imported from_hyperfine_csv(const CsvTable& table) {
  Imported imported{.library = "hyperfine"};
  for (const CsvRecord& record : table.records) {
    const std::string command = table.field(record, "command");
    imported.cases.push_back(
        case_of_command({record.offset, command, 1e9}, parameters_in(table, record),
                        [&](std::string_view key) { return table.number(record, key); }));
    imported.stems.push_back(command);
  }
  return imported;
}

}  // namespace opbench::results

#include <fmt/format.h>

#include "results/exchange/formats.h"

namespace opbench::results {
namespace {

// nanobench stores the seconds of an iteration, and shows those of one unit of its batch.
Timing timing_of(std::size_t offset, const std::string& title, const std::string& name,
                 std::optional<double> batch, std::optional<double> seconds) {
  const bool has_title = !title.empty() && title != "benchmark" && !name.empty();
  return {offset, has_title ? title + "/" + name : name, 1e9 / (batch > 0.0 ? *batch : 1), seconds};
}

// The size is -1 until the program sets one.
void add_sized(CaseResult result, std::optional<double> size, Imported& imported) {
  imported.stems.push_back(result.name);
  if (size >= 0.0)
    result.name = with_parameters(result.name, {{"complexityN", fmt::to_string(*size)}});
  imported.cases.push_back(std::move(result));
}

}  // namespace

Imported from_nanobench_json(const Json& results) {
  Imported imported{.library = "nanobench"};
  for (const Json& entry : results.items) {
    if (!entry.is_whole) continue;
    Timing timing = timing_of(entry.offset, entry["title"].text, entry["name"].text,
                              entry["batch"].as_number(), entry["median(elapsed)"].as_number());
    for (const Json& measurement : entry["measurements"].items) {
      if (const auto seconds = measurement["elapsed"].as_number())
        timing.repetitions.push_back(*seconds);
    }
    CaseResult result = timed_case(timing);
    // A hardware counter that could not be read is 0.
    for (const auto& [key, value] : counters_in(entry)) {
      if (key.starts_with("median(") && key != "median(elapsed)" && value != 0)
        result.counters[key.substr(7, key.size() - 8)] = value;
    }
    add_sized(std::move(result), entry["complexityN"].as_number(), imported);
  }
  return imported;
}

Imported from_nanobench_csv(const CsvTable& table) {
  Imported imported{.library = "nanobench"};
  for (const CsvRecord& record : table.records) {
    add_sized(timed_case(timing_of(record.offset, table.field(record, "title"),
                                   table.field(record, "name"), table.number(record, "batch"),
                                   table.number(record, "elapsed"))),
              table.number(record, "complexityn"), imported);
  }
  return imported;
}

}  // namespace opbench::results

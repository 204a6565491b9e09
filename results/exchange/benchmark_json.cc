#include <algorithm>
#include <array>

#include "results/exchange/formats.h"

namespace opbench::results {
namespace {

// These numbers of a row are not counters.
constexpr std::array<std::string_view, 8> kOwnNumbers{"family_index", "per_family_instance_index",
                                                      "repetitions",  "repetition_index",
                                                      "threads",      "iterations",
                                                      "real_time",    "cpu_time"};

int small_number(const Json& value, int otherwise) {
  const double number = value.as_number().value_or(otherwise);
  return number >= 0 && number < 1e6 ? static_cast<int>(number) : otherwise;
}

BenchmarkRow row_of(const Json& entry) {
  if (entry.kind != Json::Kind::kObject)
    throw Malformed(entry.offset, "a benchmark must be an object");
  BenchmarkRow row{.offset = entry.offset,
                   .name = entry["name"].text,
                   .run_type = word_of(entry["run_type"].text),
                   .run_name = entry["run_name"].text,
                   .aggregate = word_of(entry["aggregate_name"].text),
                   .instance = {small_number(entry["family_index"], 0),
                                small_number(entry["per_family_instance_index"], 0)},
                   .iterations = entry["iterations"].as_number().value_or(0),
                   .threads = small_number(entry["threads"], 1),
                   .real_time = entry["real_time"].as_number(),
                   .cpu_time = entry["cpu_time"].as_number(),
                   .unit = word_of(entry["time_unit"].text),
                   .message = entry["error_message"].text + entry["skip_message"].text};
  if (entry["repetition_index"].as_number())
    row.repetition = small_number(entry["repetition_index"], 0);
  if (entry["skipped"].is_true()) row.verdict = Verdict::kSkipped;
  if (entry["error_occurred"].is_true()) row.verdict = Verdict::kFailed;
  for (const Json& member : entry.items) {
    if (member.kind == Json::Kind::kNumber && std::ranges::count(kOwnNumbers, member.key) == 0)
      row.counters[member.key] = member.number;
  }
  return row;
}

// Only versions 1.8.4 and later name themselves. A copy inside another project may take that
// project's version.
bool sums_threads(const Json& context) {
  const Json& version = context["library_version"];
  const std::string_view text = version.text;
  return version.kind != Json::Kind::kNull &&
         !text.substr(text.starts_with('v') ? 1 : 0).starts_with("1.8.");
}

}  // namespace

std::vector<BenchmarkRow> benchmark_rows(const Json& root) {
  std::vector<BenchmarkRow> rows;
  for (const Json& entry : root["benchmarks"].items) {
    if (entry.is_whole) rows.push_back(row_of(entry));
  }
  if (sums_threads(root["context"])) {
    for (BenchmarkRow& row : rows) row.summed_threads = std::max(row.threads, 1);
  }
  return rows;
}

Imported from_benchmark_json(const Json& root) {
  const Json& context = root["context"];
  Imported imported;
  imported.date = date_in(context["date"]);
  if (const std::string name = program_name(context["executable"].text); !name.empty())
    imported.library = name;
  for (const char* key : {"git_sha", "git_hash", "commit", "git_commit"}) {
    if (!context[key].text.empty()) imported.commit = context[key].text;
  }
  std::map<int, double> caches;
  for (const Json& cache : context["caches"].items) {
    if (word_of(cache["type"].text) != "instruction")
      caches[small_number(cache["level"], 0)] = cache["size"].as_number().value_or(0);
  }
  imported.machine = benchmark_machine(small_number(context["num_cpus"], 0), caches);

  // `opbench export` writes this key.
  imported.machine.name = context["machine"].text;

  add_cases(benchmark_rows(root), imported);
  return imported;
}

}  // namespace opbench::results

// This reads one of asv's result files, which holds one commit on one machine and environment.

#include <algorithm>
#include <cmath>
#include <span>

#include <fmt/ranges.h>

#include "results/exchange/formats.h"

namespace opbench::results {
namespace {

// Version 2 gives a benchmark as a row of `result_columns`. Version 1 gives an object, or only the
// result.
const Json& column_of(const Json& root, const Json& benchmark, std::string_view name) {
  const std::vector<Json>& columns = root["result_columns"].items;
  const auto index = std::ranges::find(columns, name, &Json::text) - columns.begin();
  if (benchmark.kind == Json::Kind::kList && index < std::ssize(columns))
    return benchmark.at(static_cast<std::size_t>(index));
  return benchmark[name];
}

// Returns the names of all combinations of the parameters. The last one varies fastest.
Values combinations_of(const Json& benchmark, const Json& parameters) {
  constexpr std::size_t kMostCombinations = 100000;
  Values lists{""};
  for (const Json& values : parameters.items) {
    if (lists.size() * values.items.size() > kMostCombinations)
      throw Malformed(benchmark.offset, benchmark.key + " has over 100,000 combinations");
    Values longer;
    for (const std::string& list : lists) {
      for (const Json& value : values.items)
        longer.push_back(fmt::format("{}{}{}", list, list.empty() ? "" : ", ", value.text));
    }
    lists = std::move(longer);
  }
  for (std::string& list : lists)
    list = parameters.items.empty() ? benchmark.key : fmt::format("{}({})", benchmark.key, list);
  return lists;
}

// A version is the hash of a benchmark's source, unless its author gives one.
std::string route_of(const Json& version) {
  constexpr std::size_t kHashDigits = 64;
  const std::string& text = version.text;
  return text.empty() ? "" : "version " + (text.size() == kHashDigits ? text.substr(0, 12) : text);
}

void add_benchmark(const Json& root, const Json& benchmark, Imported& imported) {
  // Only times have statistics. One that failed has none, and is known by its name.
  const std::string function = lower(benchmark.key.substr(benchmark.key.rfind('.') + 1));
  if (!function.starts_with("time") && column_of(root, benchmark, "stats_repeat").items.empty()) {
    imported.warnings.push_back(benchmark.key + " is not a time, and is left out");
    return;
  }
  const Json& results =
      benchmark.kind == Json::Kind::kNumber ? benchmark : column_of(root, benchmark, "result");
  const Values names = combinations_of(benchmark, column_of(root, benchmark, "params"));
  const bool is_list = results.kind == Json::Kind::kList;
  if (is_list && results.items.size() != names.size()) {
    throw Malformed(benchmark.offset,
                    fmt::format("{} has {} results for {} combinations", benchmark.key,
                                results.items.size(), names.size()));
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto seconds = (is_list ? results.at(i) : results).as_number();
    if (!seconds) {
      imported.cases.push_back(
          {names[i], {}, Verdict::kFailed, Evidence::kNone, "it failed in asv"});
    } else if (std::isnan(*seconds)) {
      imported.cases.push_back(
          {names[i], {}, Verdict::kSkipped, Evidence::kNone, "asv skipped it"});
    } else {
      imported.cases.push_back(
          timed_case({benchmark.offset, names[i], 1e9, seconds,
                      numbers_in(column_of(root, benchmark, "samples").at(i))}));
    }
  }
}

}  // namespace

Imported from_asv(const Json& root) {
  const std::string& environment = root["env_name"].text;
  Imported imported{.library = environment.empty() ? "asv" : "asv-" + program_name(environment),
                    .commit = root["commit_hash"].text};
  // asv often measures old commits, so the commit's date gives the order.
  if (const auto milliseconds = root["date"].as_number()) {
    if (!(*milliseconds >= 0 && *milliseconds < 1e14))
      throw Malformed(root["date"].offset, "the date must count milliseconds from 1970");
    imported.date = utc_date(static_cast<std::time_t>(*milliseconds / 1000));
  }
  imported.machine.processor = root["params"]["cpu"].text;
  imported.machine.cores = count_in(root["params"]["num_cpu"]);
  // Version 1 lists the benchmarks' versions apart.
  std::map<std::string, std::string> routes;
  for (const Json& version : root["benchmark_version"].items)
    routes[version.key] = route_of(version);
  for (const Json& benchmark : root["results"].items) {
    if (!benchmark.is_whole) continue;
    const std::size_t first = imported.cases.size();
    add_benchmark(root, benchmark, imported);
    routes.try_emplace(benchmark.key, route_of(column_of(root, benchmark, "version")));
    for (CaseResult& c : std::span(imported.cases).subspan(first)) c.route = routes[benchmark.key];
  }
  return imported;
}

}  // namespace opbench::results

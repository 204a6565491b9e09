// The readers of several formats share these functions.

#include <algorithm>
#include <cmath>

#include <fmt/ranges.h>

#include "results/exchange/formats.h"
#include "results/judge/estimate.h"

namespace opbench::results {

CaseResult timed_case(const Timing& timing) {
  const auto& [offset, name, unit_ns, summary, repetitions] = timing;
  if (trim(name).empty()) throw Malformed(offset, "a benchmark has no name");
  if (repetitions.empty() && !summary) throw Malformed(offset, name + " has no time");
  std::vector<double> times;
  for (const double time : repetitions.empty() ? std::vector{*summary} : repetitions) {
    if (time < 0) throw Malformed(offset, name + " has a negative time");
    if (time * unit_ns < 1e15) times.push_back(time * unit_ns);
  }
  if (times.empty())
    return {name, {}, Verdict::kSkipped, Evidence::kNone, "its time is not a number"};
  CaseResult result{.name = name, .params = {}, .value = median(times), .threads_used = 1};
  times.shrink_to_fit();
  if (!repetitions.empty()) result.trials.emplace_back().candidate = {1, std::move(times)};
  return result;
}

std::string with_parameters(const std::string& name,
                            const std::map<std::string, std::string>& parameters) {
  if (parameters.empty() || trim(name).empty()) return name;
  Values settings;
  for (const auto& [key, value] : parameters) settings.push_back(key + " = " + trim(value));
  return fmt::format("{} ({})", name, fmt::join(settings, ", "));
}

std::vector<double> numbers_in(const Json& list) {
  std::vector<double> numbers = list.rounds;
  for (const Json& item : list.items) numbers.push_back(item.as_number().value_or(NAN));
  return numbers;
}

Counters counters_in(const Json& object) {
  Counters counters;
  for (const Json& member : object.items) {
    if (member.kind == Json::Kind::kNumber && std::isfinite(member.number))
      counters[member.key] = member.number;
  }
  return counters;
}

int count_in(const Json& value) {
  const double count =
      value.kind == Json::Kind::kNumber ? value.number : number_in(value.text).value_or(0);
  return count >= 0 && count < 1e6 ? static_cast<int>(count) : 0;
}

std::string date_in(const Json& value) {
  std::string date = normal_date(value.text);
  if (date.empty() && !value.text.empty())
    throw Malformed(value.offset,
                    "\"" + value.text + "\" is not a date like 2026-01-31T02:00:00+00:00");
  return date;
}

}  // namespace opbench::results

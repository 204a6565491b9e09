#include "harness/cases/quantities.h"

#include <chrono>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "harness/names.h"

namespace opbench::harness {
namespace {

// The number is NaN if the text does not start with a finite one.
std::pair<double, std::string> number_and_unit(const std::string& text) {
  const std::size_t end = text.find_last_of("0123456789.") + 1;
  return {parse_number<double>(trim(text.substr(0, end))).value_or(NAN),
          lower(trim(text.substr(end)))};
}

}  // namespace

double parse_threshold(const std::string& text) {
  const auto [number, unit] = number_and_unit(text);
  if (number > 0 && unit == "%") return number / 100;
  throw InputError(fmt::format("\"{}\" is not a percentage above zero; write it like 3%", text));
}

double parse_share(const std::string& text) {
  const auto [number, unit] = number_and_unit(text);
  if (number >= 0 && number <= 100 && unit == "%") return number / 100;
  throw InputError(
      fmt::format("\"{}\" is not a percentage from 0% to 100%; write it like 20%", text));
}

double parse_tolerance(const std::string& text) {
  const auto [number, unit] = number_and_unit(text);
  if (number >= 1 && (unit.empty() || unit == "x")) return number;
  throw InputError(fmt::format("\"{}\" is not a ratio of 1 or more; write it like 1.25", text));
}

double parse_seconds(const std::string& text) {
  const std::map<std::string, double> units{{"ms", 1e-3}, {"", 1},     {"s", 1},
                                            {"m", 60},    {"min", 60}, {"h", 3600}};
  const auto [number, unit] = number_and_unit(text);
  if (number > 0 && units.contains(unit)) return number * units.at(unit);
  throw InputError(
      fmt::format("\"{}\" is not a time above zero; write it like 500ms, 60s or 5m", text));
}

std::string parse_date(const std::string& text) {
  std::vector<int> parts;
  for (const std::string& part : split(text, text.find('/') == std::string::npos ? "-" : "/")) {
    parts.push_back(parse_number<int>(part).value_or(0));
  }
  if (parts.size() != 3 || parts[0] < 1970 || parts[0] > 9999 || parts[1] > 12 || parts[2] > 31 ||
      !(std::chrono::year(parts[0]) / parts[1] / parts[2]).ok()) {
    throw InputError(
        fmt::format("\"{}\" is not a date; write it year first, like 2027-01-31", text));
  }
  return fmt::format("{}-{:02}-{:02}", parts[0], parts[1], parts[2]);
}

std::int64_t parse_days(const std::string& text) {
  const std::map<std::string, double> units{{"", 1}, {"d", 1}, {"day", 1}, {"days", 1}, {"w", 7}};
  const auto [number, unit] = number_and_unit(text);
  if (number >= 0 && number < 1e4 && number == std::floor(number) && units.contains(unit))
    return std::llround(number * units.at(unit));
  throw InputError(fmt::format("\"{}\" is not a number of days; write it like 30d", text));
}

std::string parse_past_day(const std::string& text) {
  if (text.find_first_of("-/") != std::string::npos) return parse_date(text);
  if (number_and_unit(text).second.empty())
    throw InputError(
        fmt::format("\"{}\" is neither a date like 2027-01-31 nor an age like 30d", text));
  const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  const std::chrono::year_month_day day(today - std::chrono::days(parse_days(text)));
  return fmt::format("{:04}-{:02}-{:02}", int{day.year()}, unsigned{day.month()},
                     unsigned{day.day()});
}

}  // namespace opbench::harness

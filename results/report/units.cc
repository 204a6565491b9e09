#include "results/report/units.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <span>

#include <fmt/format.h>

namespace opbench::results {
namespace {

constexpr std::array kTimeUnits{"ns", "µs", "ms", "s"};

// Returns the first unit that keeps the number below 1000, and that unit's size.
std::pair<const char*, double> unit_for(double value, double step,
                                        std::span<const char* const> units) {
  std::size_t unit = 0;
  double size = 1;
  for (; value / size >= 999.5 && unit + 1 < units.size(); ++unit) size *= step;
  return {units[unit], size};
}

// A larger number keeps all its whole digits.
std::string three_digits(double value) {
  const double size = std::abs(value);
  if (size >= 99.95) return format_count(std::llround(value));
  return fmt::format("{:.{}f}", value, size < 9.995 ? 2 : 1);
}

std::string scaled(double value, double step, std::span<const char* const> units) {
  const auto [unit, size] = unit_for(value, step, units);
  return three_digits(value / size) + ' ' + unit;
}

bool is_large(double ratio) { return ratio >= 1.9995; }

}  // namespace

std::string format_time(double ns) { return scaled(ns, 1000, kTimeUnits); }

std::string format_bytes(double bytes) {
  if (bytes < 100) return fmt::format("{:.0f} B", bytes);
  return scaled(bytes, 1024, std::array{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"});
}

std::string format_value(double value, const Parameters& params) {
  const std::string unit = unit_of(params);
  if (unit == "ns") return format_time(value);
  if (unit == "bytes") return format_bytes(value);
  return count_of(std::llround(value), unit.substr(0, unit.size() - 1));
}

Cell value_cell(const std::optional<double>& value, const Parameters& params) {
  return value && is_count(params) ? Cell(format_value(*value, params)) : cell(value);
}

std::string format_duration(double seconds) {
  const auto whole = std::llround(seconds);
  if (seconds < 9.95) return fmt::format("{:.1f} s", seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

std::string format_count(std::int64_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string format_ratio(const Interval& ratio) {
  const double margin = 100 * std::max(ratio.high - ratio.estimate, ratio.estimate - ratio.low);
  return fmt::format("{} ±{}", format_change(ratio.estimate),
                     is_large(ratio.estimate) ? format_count(std::llround(margin))
                                              : fmt::format("{:.1f}", margin));
}

std::string format_change(double ratio) {
  const double percent = 100 * (ratio - 1);
  return is_large(ratio) ? '+' + format_count(std::llround(percent)) + '%'
                         : fmt::format("{:+.1f}%", percent);
}

Table with_times(Table table) {
  std::vector<Cell*> times;
  double least = HUGE_VAL;
  for (std::vector<Cell>& row : table.rows) {
    for (Cell& value : row) {
      const auto* ns = std::get_if<double>(&value);
      if (ns == nullptr) continue;
      times.push_back(&value);
      if (*ns != 0) least = std::min(least, std::abs(*ns));
    }
  }
  const auto [unit, size] = unit_for(std::isinf(least) ? 0 : least, 1000, kTimeUnits);
  for (Cell* time : times) *time = three_digits(std::get<double>(*time) / size) + ' ' + unit;
  return table;
}

std::string count_of(std::int64_t count, const std::string& noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-+=.,/:%@").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + '\'';
}

}  // namespace opbench::results

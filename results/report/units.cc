#include "results/report/units.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <initializer_list>

#include <fmt/format.h>

namespace opbench::results {
namespace {

// Writes three significant digits, in the first unit that keeps the number below 1000.
std::string scaled(double value, double step, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; value >= 999.5 && unit + 1 != units.end(); ++unit) value /= step;
  const int decimals = (value < 99.95 ? 1 : 0) + (value < 9.995 ? 1 : 0);
  return fmt::format("{:.{}f} {}", value, decimals, *unit);
}

}  // namespace

std::string format_time(double ns) { return scaled(ns, 1000, {"ns", "µs", "ms", "s"}); }

std::string format_bytes(double bytes) {
  if (bytes < 100) return fmt::format("{:.0f} B", bytes);
  return scaled(bytes, 1024, {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"});
}

std::string format_value(double value, const Parameters& params) {
  const std::string unit = unit_of(params);
  if (unit == "ns") return format_time(value);
  if (unit == "bytes") return format_bytes(value);
  return count_of(std::llround(value), unit.substr(0, unit.size() - 1));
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
  const double margin = std::max(ratio.high - ratio.estimate, ratio.estimate - ratio.low);
  if (ratio.estimate >= 100) return fmt::format("{:.0f}× ±{:.0f}", ratio.estimate, margin);
  if (ratio.estimate >= 2) return fmt::format("{:.2f}× ±{:.2f}", ratio.estimate, margin);
  return fmt::format("{:+.1f}% ±{:.1f}", 100 * (ratio.estimate - 1), 100 * margin);
}

std::string format_change(double ratio) {
  const std::string text = format_ratio({ratio, ratio, ratio});
  return text.substr(0, text.find(' '));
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

#include "results/cases/axes.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <vector>

#include <fmt/ranges.h>

#include "results/cases/shapes.h"

namespace opbench::results {
namespace {

using enum Axis::Naming;

constexpr int kMaxThreads = 1024;

// Returns each metric with its unit.
constexpr auto kMetrics = std::to_array<std::pair<const char*, const char*>>({
    {"time", "ns"},
    {"allocations", "allocations"},
    {"peak_memory", "bytes"},
    {"instructions", "instructions"},
});

std::string metric_names() {
  std::string names;
  for (const auto& metric : kMetrics)
    names += (names.empty() ? "" : ", ") + std::string(metric.first);
  return names;
}

std::string one_of(const std::string& item, const Values& choices) {
  return choices[choose(item, std::vector<std::string_view>(choices.begin(), choices.end()))];
}

// The help of such an axis is its list of choices, unless it has more to say.
Axis choice(const char* key, Axis::Naming naming, const char* fallback, const std::string& choices,
            const char* help = nullptr) {
  return {key,
          naming,
          fallback,
          help != nullptr ? help : choices,
          [choices](const std::string& item) { return Values{one_of(item, split(choices, ","))}; },
          Axis::Type::kText,
          split(choices, ",")};
}

Values parse_mode(const std::string& item) {
  const std::string word = lower(item);
  if (word == "alwaysomp" || word == "neveromp") return {word.substr(0, word.size() - 3)};
  return {one_of(item, {"always", "auto", "never"})};
}

Values parse_threads(const std::string& item) {
  const int count = parse_number<int>(item).value_or(-1);
  if (count >= 0 && count <= kMaxThreads) return {std::to_string(count)};
  throw InputError(fmt::format("\"{}\" is not a thread count; use 1 to {}, or 0 for the default",
                               item, kMaxThreads));
}

Values parse_storage(const std::string& item) {
  Values parts = split(item, "+");
  for (std::string& part : parts) part = one_of(part, {"dense", "row_sparse", "csr"});
  if (std::ranges::count(parts, parts[0]) == std::ssize(parts)) return {parts[0]};
  return {fmt::to_string(fmt::join(parts, "+"))};
}

Values parse_density(const std::string& item) {
  const bool percent = item.ends_with('%');
  const double share =
      parse_number<double>(trim(item.substr(0, item.size() - (percent ? 1 : 0)))).value_or(-1) /
      (percent ? 100 : 1);
  if (share >= 0 && share <= 1) return {fmt::format("{:.12g}", share)};
  throw InputError(
      fmt::format("\"{}\" is not a density; use a share from 0 to 1, like 0.01", item));
}

Values parse_policy(const std::string& item) {
  Values parts = split(lower(item), ":");
  if (parts == Values{"ours"} || parts == Values{"linear"}) return parts;
  const auto grain = parts.size() == 1 ? 32768 : parse_number<std::int64_t>(parts[1]).value_or(0);
  if (parts.size() <= 2 && parts[0] == "grain" && grain > 0)
    return {fmt::format("grain:{}", grain)};
  throw InputError(
      fmt::format("\"{}\" is not a policy; use ours, linear, or grain:N with N from 1 up", item));
}

Values parse_idle(const std::string& item) {
  const auto whole = std::llround(idle_ns(item) / 1e3);
  if (whole == 0) return {"0"};
  return {whole % 1000 == 0 ? fmt::format("{}ms", whole / 1000) : fmt::format("{}us", whole)};
}

}  // namespace

double idle_ns(const std::string& text) {
  static const std::map<std::string, double> units{
      {"us", 1e3}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  const std::size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
  const double number = parse_number<double>(text.substr(0, end)).value_or(-1);
  const auto unit = units.find(lower(trim(text.substr(end))));
  const double ns = unit == units.end() ? -1 : number * unit->second;
  if (number == 0 && (end == text.size() || unit != units.end())) return 0;
  if (ns >= 1e3 && ns <= 1e9) return ns;
  throw InputError(fmt::format(
      "\"{}\" is not an idle time; use 0, or from 1us to 1s, like 100us or 10ms", text));
}

std::span<const Axis> all_axes() {
  static const std::vector<Axis> axes{
      {"op", kByPosition, "*", "operators, by name, alias or glob",
       [](const std::string& item) { return Values{item}; }},
      choice("pass", kByPosition, "forward,backward", "forward, backward"),
      choice("dtype", kByPosition, "float32",
             "float16, bfloat16, float32, float64, int8, uint8, int32, int64, bool, "
             "int16, uint16, uint32, uint64, complex64, complex128"),
      {"shape", kByPosition, "784,28800,307200",
       "784, 1x3x28x28, or with a range that doubles: 2^6..2^22, 64x2^6..2^10", parse_shapes},
      {"mode", kByPosition, "always,auto,never",
       "always, auto, never (or AlwaysOMP, Auto, NeverOMP)", parse_mode},
      {"threads", kUnlessDefault, "0", "sizes of the OpenMP team; 0 is every usable core",
       parse_threads, Axis::Type::kInteger},
      choice("request", kUnlessDefault, "write", "write, inplace, add, null"),
      choice("device", kUnlessDefault, "cpu", "cpu, cuda"),
      choice("alignment", kUnlessDefault, "aligned", "aligned, shifted, mixed"),
      {"storage",
       kUnlessDefault,
       "dense",
       "dense, row_sparse, csr, or one for each input: dense+csr",
       parse_storage,
       Axis::Type::kText,
       {"dense", "row_sparse", "csr", "dense+csr"}},
      {"density", kWhenSet, "0.01", "the stored share of a sparse input", parse_density,
       Axis::Type::kReal},
      choice("backend", kUnlessDefault, "native", "native, onednn, auto, unfused"),
      {"policy", kUnlessDefault, "ours", "auto's rule: ours, linear (MXNet's), grain:N (PyTorch's)",
       parse_policy},
      choice("cache", kUnlessDefault, "warm", "warm, cold",
             "warm, or cold: tensors leave the caches before each call"),
      choice("metric", kUnlessDefault, "time", metric_names()),
      choice("layout", kUnlessDefault, "contiguous", "contiguous, strided, transposed"),
      choice("data", kUnlessDefault, "uniform", "uniform, zeros, denormal, special, large"),
      {"idle",
       kUnlessDefault,
       "0",
       "an untimed pause before each call: 0, 100us, 10ms",
       parse_idle,
       Axis::Type::kText,
       {"0", "100us", "10ms"}},
  };
  return axes;
}

const Axis* find_axis(std::string_view key) {
  const auto found = std::ranges::find(all_axes(), key, &Axis::key);
  return found == all_axes().end() ? nullptr : &*found;
}

Values with_later_axes(Values columns) {
  for (const Axis* axis = find_axis("metric"); axis != &all_axes().back();)
    columns.push_back((++axis)->key);
  return columns;
}

std::string unit_of_metric(const std::string& metric) {
  return std::ranges::find(kMetrics, metric, [](const auto& m) { return m.first; })->second;
}

}  // namespace opbench::results

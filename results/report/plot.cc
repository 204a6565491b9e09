#include "results/report/plot.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "results/report/units.h"

namespace opbench::results {
namespace {

constexpr int kMaxTicks = 9;
constexpr int kDivisions = 4;
constexpr double kMostHeadroom = 4;

std::string power_label(int exponent) {
  return fmt::format(
      "{}{}", std::int64_t{1} << (exponent % 10),
      std::array{"", "K", "M", "G", "T", "P", "E"}.at(static_cast<std::size_t>(exponent / 10)));
}

// Returns the least round number that is not below `value`.
double round_up(double value) {
  const double decade = std::pow(10, std::floor(std::log10(value)));
  for (const double digits : {1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0}) {
    if (digits * decade >= value) return digits * decade;
  }
  return 10 * decade;
}

// Scales the heights to the range from 0 to 1, and gives them their ticks.
void fit_heights(Plot& plot, double peak) {
  const double step = round_up(peak / kDivisions);
  for (auto& line : plot.lines) {
    for (Spot& spot : line) spot.y /= step * kDivisions;
  }
  for (Spot& spot : plot.roof) spot.y /= step * kDivisions;
  for (int i = 0; i <= kDivisions; ++i)
    plot.y_ticks.push_back({static_cast<double>(i) / kDivisions, fmt::format("{:g}", i * step)});
}

}  // namespace

std::string format_size(const CurvePoint& point, const std::string& dimension) {
  return point.shape.find('x') == std::string::npos || !dimension.empty()
             ? format_count(point.elements)
             : point.shape;
}

std::string size_text(const CurvePoint& point, const std::string& dimension) {
  return dimension.empty() ? count_of(point.elements, "element")
                           : fmt::format("{}={}", dimension, point.elements);
}

// The roof is an efficiency of 100%. The sizes are the largest, and two from the upper half.
Plot plot_of(const Scaling& scaling) {
  Plot plot;
  plot.roof_name = "100%";
  plot.unit = "gain";
  plot.size = "threads";
  const auto x_of = [&](double threads) {
    return std::log(threads / scaling.teams.front()) /
           std::log(1.0 * scaling.teams.back() / scaling.teams.front());
  };
  double peak = scaling.teams.back();
  for (const int threads : scaling.teams) {
    plot.roof.push_back({x_of(threads), 1.0 * threads});
    plot.x_ticks.push_back({x_of(threads), std::to_string(threads)});
  }
  const std::size_t count = scaling.rows.size();
  const std::size_t shown = std::min(count, plot.lines.size());
  for (std::size_t line = 0; line < shown; ++line) {
    const ScalingRow& row =
        scaling.rows[count - 1 - (shown - 1 - line) * std::max<std::size_t>(count / 4, 1)];
    plot.names[line] = format_count(row.size.elements);
    for (const ScalingPoint& point : row.points)
      peak =
          std::max(peak, plot.lines[line].emplace_back(Spot{x_of(point.threads), point.speedup}).y);
  }
  fit_heights(plot, peak);
  return plot;
}

Plot plot_of(const Curve& curve) {
  const auto octave = [](const CurvePoint& point) {
    return std::log2(static_cast<double>(point.elements));
  };
  const int first = static_cast<int>(std::floor(octave(curve.points.front())));
  const int span = std::max(static_cast<int>(std::ceil(octave(curve.points.back()))) - first, 1);
  const auto x_of = [&](const CurvePoint& point) { return (octave(point) - first) / span; };

  Plot plot;
  const bool has_bytes = curve.points[0].bytes > 0;
  const bool has_flops = curve.points[0].flops > 0;
  if (!has_bytes) plot.unit = "Mel/s";
  if (has_flops) plot.unit = "GFLOP/s";
  const std::string metric = metric_of(curve.params);
  if (metric != "time")
    plot.unit = metric == "allocations" ? "allocs" : metric == "instructions" ? "ins/el" : "B/el";
  if (!curve.dimension.empty()) plot.size = curve.dimension;
  double peak = metric == "allocations" ? kDivisions : metric == "time" ? 1e-9 : 1e-3;
  for (const CurvePoint& point : curve.points) {
    const double work = has_flops
                            ? point.flops
                            : static_cast<double>(has_bytes ? point.bytes : 1000 * point.elements);
    const auto height = [&](double value) {
      if (metric == "time") return work / value;
      return metric == "allocations" ? value : value / static_cast<double>(point.elements);
    };
    for (auto line = plot.lines.begin();
         const auto& ns : {point.never_ns, point.always_ns, point.auto_ns}) {
      if (ns) peak = std::max(peak, line->emplace_back(Spot{x_of(point), height(*ns)}).y);
      ++line;
    }
  }
  const double highest_roof = kMostHeadroom * peak;
  for (const CurvePoint& point : curve.points) {
    if (point.roof && *point.roof <= highest_roof)
      peak = std::max(peak, plot.roof.emplace_back(Spot{x_of(point), *point.roof}).y);
  }
  fit_heights(plot, peak);
  for (int i = 0; i <= span; i += span / kMaxTicks + 1)
    plot.x_ticks.push_back({static_cast<double>(i) / span, power_label(first + i)});
  if (const auto index = find_crossover(curve).certain())
    plot.crossover = x_of(curve.points[*index]);
  return plot;
}

}  // namespace opbench::results

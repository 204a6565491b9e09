#include "results/report/plot.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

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

void for_each_spot(Plot& plot, const std::function<void(Spot&)>& use) {
  for (Line& line : plot.lines) std::ranges::for_each(line.spots, use);
  std::ranges::for_each(plot.roof.spots, use);
}

// These two scale the heights to the range from 0 to 1, and give them their ticks.
void fit_heights(Plot& plot, double peak) {
  for_each_spot(plot, [&](Spot& spot) { peak = std::max(peak, spot.y); });
  const double step = round_up(peak / kDivisions);
  for_each_spot(plot, [&](Spot& spot) { spot.y /= step * kDivisions; });
  for (int i = 0; i <= kDivisions; ++i)
    plot.y_ticks.push_back({static_cast<double>(i) / kDivisions, fmt::format("{:g}", i * step)});
}

void fit_logarithms(Plot& plot, const std::function<std::string(double)>& label_of) {
  double least = HUGE_VAL;
  double most = 0;
  for_each_spot(plot, [&](Spot& spot) {
    least = std::min(least, spot.y);
    most = std::max(most, spot.y);
  });
  std::vector<double> marks;
  for (auto power = static_cast<int>(std::floor(std::log10(least)));
       marks.size() < 2 || marks.back() < most; ++power) {
    for (const double digit : most > 100 * least ? std::vector{1.0} : std::vector{1.0, 2.0, 5.0}) {
      const double mark = digit * std::pow(10, power);
      if (mark <= least) marks.clear();
      if (marks.size() < 2 || marks.back() < most) marks.push_back(mark);
    }
  }
  const auto height = [&](double y) {
    return std::log(y / marks[0]) / std::log(marks.back() / marks[0]);
  };
  for_each_spot(plot, [&](Spot& spot) { spot.y = height(spot.y); });
  for (const double mark : marks) plot.y_ticks.push_back({height(mark), label_of(mark)});
}

std::string round_time(double ns) {
  const int group = std::clamp(static_cast<int>(std::floor(std::log10(ns) / 3 + 1e-9)), 0, 3);
  return fmt::format("{:g} {}", ns / std::pow(1000, group),
                     std::array{"ns", "µs", "ms", "s"}.at(static_cast<std::size_t>(group)));
}

// This gathers lines over sizes, which must come smallest first.
class SizePlot {
 public:
  SizePlot(std::span<const CurvePoint> sizes, const std::string& dimension,
           std::string metric = "time")
      : sizes_(sizes),
        metric_(std::move(metric)),
        has_work_(metric_ == "time" && std::ranges::all_of(sizes,
                                                           [&](const CurvePoint& size) {
                                                             return size.work() > 0 &&
                                                                    (size.flops > 0) ==
                                                                        (sizes[0].flops > 0);
                                                           })),
        first_(static_cast<int>(std::floor(octave(sizes.front())))),
        span_(std::max(static_cast<int>(std::ceil(octave(sizes.back()))) - first_, 1)) {
    if (!dimension.empty()) plot_.size = dimension;
    for (int i = 0; i <= span_; i += span_ / kMaxTicks + 1)
      plot_.x_ticks.push_back({static_cast<double>(i) / span_, power_label(first_ + i)});
    for (const CurvePoint& size : sizes) {
      if (has_work_ && size.roof) plot_.roof.spots.push_back({x_of(size), *size.roof});
    }
  }

  double x_of(const CurvePoint& size) const { return (octave(size) - first_) / span_; }

  // `value_at` returns a time or a count, if there is one at the size of that index.
  void add(Line line, const std::function<std::optional<double>(std::size_t)>& value_at) {
    for (std::size_t i = 0; const CurvePoint& size : sizes_) {
      const std::optional<double> value = value_at(i++);
      if (!value) continue;
      const bool is_plain = metric_ == "time" || metric_ == "allocations";
      const double y = has_work_  ? size.work() / *value
                       : is_plain ? *value
                                  : *value / static_cast<double>(size.elements);
      peak_ = std::max(peak_, y);
      line.spots.push_back({x_of(size), y});
    }
    plot_.lines.push_back(std::move(line));
  }

  // A roof far above the lines would flatten them on a plain scale.
  Plot finish() {
    plot_.unit = has_work_                   ? (sizes_[0].flops > 0 ? "GFLOP/s" : "GB/s")
                 : metric_ == "time"         ? "time"
                 : metric_ == "allocations"  ? "allocs"
                 : metric_ == "instructions" ? "ins/el"
                                             : "B/el";
    const auto is_far_above = [&](const Spot& spot) { return spot.y > kMostHeadroom * peak_; };
    if (plot_.unit == "time") {
      fit_logarithms(plot_, round_time);
    } else if (std::ranges::any_of(plot_.roof.spots, is_far_above)) {
      fit_logarithms(plot_, [](double rate) { return fmt::format("{:g}", rate); });
    } else {
      fit_heights(plot_, metric_ == "allocations" ? kDivisions : 1e-3);
    }
    return plot_;
  }

 private:
  static double octave(const CurvePoint& size) {
    return std::log2(std::max(static_cast<double>(size.elements), 1.0));
  }

  std::span<const CurvePoint> sizes_;
  std::string metric_;
  bool has_work_;
  int first_;
  int span_;
  double peak_ = 0;
  Plot plot_;
};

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
  plot.roof.name = "100%";
  plot.unit = "gain";
  plot.size = "threads";
  const auto x_of = [&](double threads) {
    return std::log(threads / scaling.teams.front()) /
           std::log(1.0 * scaling.teams.back() / scaling.teams.front());
  };
  for (const int threads : scaling.teams) {
    plot.roof.spots.push_back({x_of(threads), 1.0 * threads});
    plot.x_ticks.push_back({x_of(threads), std::to_string(threads)});
  }
  const std::size_t count = scaling.rows.size();
  const std::size_t shown = std::min<std::size_t>(count, 3);
  for (std::size_t line = 0; line < shown; ++line) {
    const ScalingRow& row =
        scaling.rows[count - 1 - (shown - 1 - line) * std::max<std::size_t>(count / 4, 1)];
    std::vector<Spot>& spots = plot.lines.emplace_back(Line{format_count(row.size.elements)}).spots;
    for (const ScalingPoint& point : row.points)
      spots.push_back({x_of(point.threads), point.speedup});
  }
  fit_heights(plot, 1);
  return plot;
}

// Auto's spots lie on one of the other lines, which must show between them. Without always they are
// a line of their own.
Plot plot_of(const Curve& curve) {
  const std::vector<CurvePoint>& points = curve.points;
  SizePlot sizes(points, curve.dimension, metric_of(curve.params));
  const bool has_always =
      std::ranges::any_of(points, [](const CurvePoint& p) { return p.always_ns.has_value(); });
  sizes.add({"never"}, [&](std::size_t i) { return points[i].never_ns; });
  sizes.add({"always"}, [&](std::size_t i) { return points[i].always_ns; });
  sizes.add({"auto", {}, !has_always}, [&](std::size_t i) { return points[i].auto_ns; });
  Plot plot = sizes.finish();
  if (const auto index = find_crossover(curve).certain())
    plot.crossover = sizes.x_of(points[*index]);
  return plot;
}

Plot plot_of(const Rivalry& rivalry) {
  std::vector<CurvePoint> points;
  points.reserve(rivalry.rows.size());
  for (const RivalRow& row : rivalry.rows) points.push_back(row.size);
  SizePlot sizes(points, rivalry.dimension);
  for (std::size_t k = 0; k < rivalry.rivals.size(); ++k) {
    sizes.add({rivalry.rivals[k]}, [&](std::size_t i) {
      const std::optional<Standing>& standing = rivalry.rows[i].standings[k];
      return standing ? std::optional(standing->ns) : std::nullopt;
    });
  }
  return sizes.finish();
}

}  // namespace opbench::results

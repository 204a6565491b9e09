#include "results/judge/crossover.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "results/cases/shapes.h"
#include "results/judge/roofline.h"

namespace opbench::results {
namespace {

constexpr std::int64_t kSteps = 4;
// Added lengths are multiples of this, so that none has a ragged end which its neighbours lack.
constexpr std::int64_t kMultiple = 64;

// Returns the dimension that each kernel's curves run over. A kernel whose dimensions only ever
// change together has none.
std::map<std::string, std::size_t> swept_dimensions(const Run& run) {
  std::map<std::string, std::set<std::vector<std::int64_t>>> shapes;
  for (const CaseResult& c : run.cases) {
    if (c.value && !c.params.dimensions.empty())
      shapes[with_library(c.library, kernel_name(c.params))].insert(extents_of(c.params["shape"]));
  }
  std::map<std::string, std::size_t> swept;
  for (const auto& [kernel, all] : shapes) {
    std::size_t fewest_curves = std::max<std::size_t>(all.size() - 1, 1);
    for (std::size_t axis = 0; axis < all.begin()->size(); ++axis) {
      std::set<std::vector<std::int64_t>> curves;
      for (std::vector<std::int64_t> extents : all) {
        extents.at(axis) = 0;
        curves.insert(extents);
      }
      if (curves.size() > fewest_curves) continue;
      fewest_curves = curves.size();
      swept[kernel] = axis;
    }
  }
  return swept;
}

}  // namespace

// The bytes of a library's elementwise kernel follow from its shape. A script's are only a guess.
void CurvePoint::take_work_of(const CaseResult& c) {
  bytes = c.bytes;
  flops = c.roofline.flops;
  const double peak = c.roofline.peak_gb_per_s;
  roof = flops > 0 ? roof_of(c) : peak > 0 ? std::optional(peak) : std::nullopt;
  states_bytes = peak > 0 || (!c.route.empty() && c.params.dimensions.empty());
}

double CurvePoint::loss() const {
  const bool parallel_is_faster = team_ns().value() < never_ns.value();
  if (auto_threads == (parallel_is_faster ? always_threads : 1)) return 0;
  return std::max(auto_ns.value() / std::min(*team_ns(), *never_ns) - 1, 0.0);
}

std::vector<Curve> curves_of(const Run& run) {
  std::vector<Curve> curves;
  std::map<std::string, std::size_t> places;
  const std::map<std::string, std::size_t> swept = swept_dimensions(run);
  const auto point_of = [&](const auto& item) -> CurvePoint& {
    const Parameters& params = item.params;
    Curve curve{.params = params, .points = {}, .library = item.library};
    std::int64_t size = params.elements();
    if (const auto axis = swept.find(with_library(item.library, kernel_name(params)));
        axis != swept.end()) {
      std::tie(curve.dimension, size) = params.sizes().at(axis->second);
      for (const auto& [name, extent] : params.sizes()) {
        if (name != curve.dimension) curve.others += '/' + name + '=' + std::to_string(extent);
      }
    }
    const auto [place, is_new] = places.emplace(curve.name(), curves.size());
    if (is_new) curves.push_back(std::move(curve));
    std::vector<CurvePoint>& points = curves[place->second].points;
    const auto found = std::ranges::find(points, params["shape"], &CurvePoint::shape);
    return found == points.end() ? points.emplace_back(CurvePoint{params["shape"], size}) : *found;
  };
  for (const CaseResult& c : run.cases) {
    if (!c.value || c.params.empty()) continue;
    CurvePoint& point = point_of(c);
    if (is_count(c.params)) point.doubt = "counts do not say which is faster";
    if (!point.auto_ns) point.take_work_of(c);
    (c.params["mode"] == "auto"     ? point.auto_ns
     : c.params["mode"] == "always" ? point.always_ns
                                    : point.never_ns) = c.value;
    if (c.params["mode"] == "auto") point.auto_threads = c.threads_used;
    if (c.params["mode"] == "always") point.always_threads = c.threads_used;
  }
  for (const Decision& d : run.decisions) {
    if (d.params.empty()) continue;
    CurvePoint& point = point_of(d);
    if (!d.success) point.doubt = d.note;
    point.lacks_always = !point.always_ns;
    if (point.lacks_always) point.always_threads = point.auto_threads = d.threads_used;
  }
  for (Curve& curve : curves) {
    curve.params = curve.params.with("shape", "").with("mode", "");
    std::ranges::stable_sort(curve.points, {}, &CurvePoint::elements);
  }
  return curves;
}

// Each size votes, and no size has more than one vote, however great its gain.
CrossoverRange find_range(std::span<const double> speedups) {
  CrossoverRange range;
  int votes = 0;
  int most = 0;
  for (std::size_t i = speedups.size(); i-- > 0;) {
    votes += speedups[i] >= kRealSpeedup ? 1 : -1;
    if (votes > most) std::tie(most, range.parallel_wins) = std::pair(votes, i);
  }
  votes = most = 0;
  for (std::size_t i = 0; i < range.parallel_wins.value_or(speedups.size()); ++i) {
    votes += speedups[i] <= 1 / kRealSpeedup ? 1 : -1;
    if (votes > most) std::tie(most, range.serial_wins) = std::pair(votes, i);
  }
  return range;
}

Crossover find_crossover(const Curve& curve) {
  Crossover crossover;
  for (std::size_t i = curve.points.size(); i > 0 && curve.points[i - 1].auto_threads > 1; --i)
    crossover.auto_switches = i - 1;
  std::vector<std::size_t> judged;
  std::vector<double> speedups;
  for (std::size_t i = 0; i < curve.points.size(); ++i) {
    const CurvePoint& point = curve.points[i];
    if (!point.is_judged()) continue;
    judged.push_back(i);
    speedups.push_back(point.speedup());
    if (!crossover.worst || point.loss() >= curve.points[*crossover.worst].loss())
      crossover.worst = i;
  }
  const auto [serial_wins, parallel_wins] = find_range(speedups);
  if (serial_wins) crossover.serial_wins = judged[*serial_wins];
  if (parallel_wins) crossover.parallel_wins = judged[*parallel_wins];
  const std::size_t first = crossover.parallel_wins.value_or(curve.points.size());
  crossover.is_doubtful = first > 0 && !curve.points[first - 1].is_judged();
  return crossover;
}

std::vector<std::int64_t> refinements(const Curve& curve) {
  const Crossover crossover = find_crossover(curve);
  std::set<std::int64_t> lengths;
  for (const auto& index : {crossover.parallel_wins, crossover.auto_switches}) {
    if (index.value_or(0) == 0) continue;
    const CurvePoint& below = curve.points[*index - 1];
    const CurvePoint& above = curve.points[*index];
    if ((below.shape + above.shape).find('x') != std::string::npos) continue;
    const double growth = static_cast<double>(above.elements) / static_cast<double>(below.elements);
    for (std::int64_t step = 1; step < kSteps; ++step) {
      const double length = static_cast<double>(below.elements) *
                            std::pow(growth, static_cast<double>(step) / kSteps);
      const std::int64_t rounded = std::llround(length / kMultiple) * kMultiple;
      if (rounded > below.elements && rounded < above.elements) lengths.insert(rounded);
    }
  }
  return {lengths.begin(), lengths.end()};
}

}  // namespace opbench::results

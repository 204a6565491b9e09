#include "results/judge/scaling.h"

#include <map>

namespace opbench::results {
namespace {

using Teams = std::map<int, const Curve*>;

// Never shares its rounds with always, so it is the better time for one thread.
std::optional<ScalingRow> row_at(const CurvePoint& size, const Teams& teams) {
  ScalingRow row{size, {}};
  std::optional<double> alone_ns;
  for (const auto& [threads, curve] : teams) {
    const auto point = std::ranges::find(curve->points, size.shape, &CurvePoint::shape);
    if (point == curve->points.end()) return std::nullopt;
    const std::optional<double> ns = point->always_ns ? point->always_ns : point->auto_ns;
    if (threads == 1) alone_ns = ns;
    const std::optional<double> serial_ns =
        point->never_ns && threads > 1 ? point->never_ns : alone_ns;
    if (!ns || !serial_ns) return std::nullopt;
    row.points.push_back({threads, *ns, *serial_ns / *ns, threads > 1 ? point->doubt : ""});
  }
  return row;
}

}  // namespace

std::vector<Scaling> scalings_of(const std::vector<Curve>& curves) {
  std::vector<Scaling> scalings;
  std::map<std::string, Teams> by_name;
  for (const Curve& curve : curves) {
    if (is_count(curve.params) || curve.params.is_default("threads")) continue;
    const std::string name =
        with_library(curve.library, kernel_name(curve.params.with("threads", "0")) + curve.others);
    if (!by_name.contains(name)) scalings.push_back({name, curve.dimension});
    by_name[name][std::stoi(curve.params["threads"])] = &curve;
  }
  for (Scaling& scaling : scalings) {
    const Teams& teams = by_name[scaling.name];
    for (const auto& [threads, curve] : teams) {
      scaling.teams.push_back(threads);
      scaling.curves.push_back(curve->name());
    }
    for (const CurvePoint& size : teams.begin()->second->points) {
      if (const auto row = row_at(size, teams)) scaling.rows.push_back(*row);
    }
  }
  std::erase_if(scalings,
                [](const Scaling& one) { return one.teams.size() < 2 || one.rows.empty(); });
  return scalings;
}

}  // namespace opbench::results

#include "results/report/scaling.h"

#include <fmt/format.h>

#include "results/report/plot.h"
#include "results/report/units.h"

namespace opbench::results {

Table readable_scaling(const Scaling& scaling) {
  Table table{{scaling.dimension.empty() ? "size" : scaling.dimension}};
  for (const int threads : scaling.teams) {
    table.columns.push_back(count_of(threads, "thread"));
    if (threads > 1) table.columns.insert(table.columns.end(), {"speed-up", "efficiency"});
  }
  table.columns.emplace_back();
  for (const auto& [size, points] : scaling.rows) {
    std::vector<Cell> row{format_size(size, scaling.dimension)};
    std::string doubt;
    for (const ScalingPoint& point : points) {
      row.emplace_back(point.ns);
      if (point.threads == 1) continue;
      row.emplace_back(fmt::format("{:.2f}", point.speedup));
      row.emplace_back(fmt::format("{:.0f}%", 100 * point.efficiency()));
      if (doubt.empty()) doubt = point.doubt;
    }
    table.rows.emplace_back(std::move(row)).emplace_back(doubt);
  }
  return with_times(std::move(table));
}

std::string describe(const Scaling& scaling) {
  std::string text = "threads gain nothing";
  double best = kRealSpeedup;
  bool is_trusted = false;
  for (const auto& [size, points] : scaling.rows) {
    for (const ScalingPoint& point : points) {
      if (point.threads == 1 || !point.doubt.empty()) continue;
      is_trusted = true;
      if (point.speedup < best) continue;
      best = point.speedup;
      text =
          fmt::format("at best {:.2f}× on {} threads, at {}: {:.0f}% efficient", best,
                      point.threads, size_text(size, scaling.dimension), 100 * point.efficiency());
    }
  }
  return is_trusted ? text : "the speed-up is unknown: " + scaling.rows.back().points.back().doubt;
}

Table scaling_table(const std::vector<Scaling>& scalings) {
  Table table{{"kernel", "shape", "threads", "time_ns", "speedup", "efficiency", "note"}};
  for (const Scaling& scaling : scalings) {
    for (const auto& [size, points] : scaling.rows) {
      for (const ScalingPoint& p : points) {
        table.rows.push_back({scaling.name, size.shape, std::int64_t{p.threads}, p.ns, p.speedup,
                              p.efficiency(), cell(p.doubt)});
      }
    }
  }
  return table;
}

}  // namespace opbench::results

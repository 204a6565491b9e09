#include "results/report/costs.h"

#include <fmt/format.h>

#include "results/report/run_tables.h"
#include "results/report/units.h"

namespace opbench::results {
namespace {

Table for_people(const std::vector<KernelCost>& costs) {
  Table table{{"kernel", "an element", "a fork", "parallel from"}};
  for (const KernelCost& c : costs) {
    table.rows.push_back({kernel_name(c.params), fmt::format("{:.3f} ns", c.element_ns),
                          c.overhead_ns > 0 ? c.overhead_ns : Cell(),
                          c.crossover ? format_count(*c.crossover) : "never"});
  }
  return with_times(std::move(table));
}

Table for_programs(const std::vector<KernelCost>& costs) {
  Table table{{"kernel", "op", "pass", "dtype", "request", "threads", "policy", "element_ns",
               "overhead_ns", "crossover"}};
  for (const KernelCost& c : costs) {
    const Parameters& a = c.params;
    table.rows.push_back({kernel_name(a), a["op"], a["pass"], a["dtype"], a["request"],
                          axis_cell(a, "threads"), a["policy"], c.element_ns, c.overhead_ns,
                          cell(c.crossover)});
  }
  return table;
}

}  // namespace

std::string render(const std::vector<KernelCost>& costs, Format format) {
  return render(is_for_programs(format) ? for_programs(costs) : for_people(costs), "kernels",
                format);
}

}  // namespace opbench::results

#include "results/report/weights.h"

#include <cmath>

#include <fmt/format.h>

#include "results/report/units.h"

namespace opbench::results {
namespace {

constexpr std::size_t kMostOperatorsShown = 8;

// Returns by how many points of a percent something has moved the model.
double points_of(double gain_ns, const WeightedChange& change) {
  return 100 * gain_ns / change.whole.value_or(change.total).before_ns;
}

}  // namespace

std::string describe(const WeightedChange& change) {
  const Spending& total = change.total;
  std::string text =
      with_library(total.name, fmt::format("Weighted change of {}: {}",
                                           count_of(std::llround(total.calls), "operator call"),
                                           format_ratio(total.ratio())));
  if (change.uncompared > 0)
    text +=
        fmt::format(", without {} that could not be compared", count_of(change.uncompared, "case"));
  if (!change.whole) return text;
  const Spending& whole = *change.whole;
  const double outside = 1 - total.before_ns / whole.before_ns;
  const double points = points_of(whole.gain_ns() - total.gain_ns(), change);
  text += fmt::format("; of the whole model: {}. ", format_ratio(whole.ratio()));
  if (outside >= 0)
    return text +
           fmt::format(
               "{:.0f}% of its time and {:+.1f} points of its change lie outside the operators.",
               100 * outside, points);
  return text + fmt::format(
                    "{:+.1f} points of that lie outside the operators, which take {:.0f}% longer "
                    "alone than the model does.",
                    points, -100 * outside);
}

Table readable_weights(const std::vector<WeightedChange>& changes, bool all) {
  Table table{{"operator", "calls", "before", "now", "change", "points"}};
  for (const WeightedChange& change : changes) {
    const auto add = [&](const Spending& one) {
      table.rows.push_back({with_library(change.total.name, one.name),
                            format_count(std::llround(one.calls)), one.before_ns, one.now_ns,
                            format_change(one.ratio().estimate),
                            fmt::format("{:+.1f}", points_of(one.gain_ns(), change))});
    };
    const std::size_t count = change.operators.size();
    const std::size_t shown =
        all || count == kMostOperatorsShown + 1 ? count : std::min(count, kMostOperatorsShown);
    Spending rest{fmt::format("{} others", count - shown)};
    for (std::size_t i = 0; const Spending& one : change.operators) {
      if (i++ < shown) {
        add(one);
        continue;
      }
      rest.calls += one.calls;
      rest.before_ns += one.before_ns;
      rest.now_ns += one.now_ns;
    }
    if (shown < count) add(rest);
  }
  return with_times(std::move(table));
}

Table weight_table(const std::vector<WeightedChange>& changes) {
  Table table{{"library", "part", "op", "calls", "before_ns", "now_ns", "ratio", "ratio_low",
               "ratio_high", "points"}};
  for (const WeightedChange& change : changes) {
    const auto add = [&](const char* part, const std::string& op, const Spending& one) {
      const auto [ratio, low, high] = one.ratio();
      table.rows.push_back({cell(change.total.name), part, cell(op), one.calls, one.before_ns,
                            one.now_ns, ratio, low, high, points_of(one.gain_ns(), change)});
    };
    if (change.whole) add("whole", "", *change.whole);
    add("weighted", "", change.total);
    for (const Spending& one : change.operators) add("operator", one.name, one);
  }
  return table;
}

}  // namespace opbench::results

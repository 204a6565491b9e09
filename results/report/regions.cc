#include "results/report/regions.h"

#include <cmath>
#include <filesystem>

#include <fmt/format.h>

#include "results/report/units.h"

namespace opbench::results {
namespace {

constexpr std::size_t kMostRegionsShown = 30;

struct ListedRegion {
  const Decision* decision;
  const Region* region;
};

std::vector<ListedRegion> by_time_lost(const Run& run) {
  std::vector<ListedRegion> all;
  for (const Decision& decision : run.decisions) {
    for (const Region& region : decision.regions) all.push_back({&decision, &region});
  }
  std::ranges::stable_sort(all, std::greater(), [](const ListedRegion& one) {
    return std::tuple(one.region->is_wrong(), one.region->verdict != Ruling::kRight,
                      one.region->lost_ns);
  });
  return all;
}

// Returns the share of its time that the case would save with the region's other mode.
double gain_of(const Interval& ratio) { return 1 - 1 / ratio.estimate; }

std::string calls_of(const Region& region) {
  return region.calls >= 100 ? format_count(std::llround(region.calls))
                             : fmt::format("{:.3g}", region.calls);
}

}  // namespace

std::string place_of(const Region& region) {
  const std::string where =
      region.line > 0 ? fmt::format("{}:{}", std::filesystem::path(region.file).filename().string(),
                                    region.line)
                      : fmt::format("{}+{:#x}", region.module, region.offset);
  return region.function.empty() ? where : region.function + " at " + where;
}

Values describe_wrong_regions(const Decision& decision) {
  Values lines;
  for (const Region& r : decision.regions) {
    if (!r.is_wrong()) continue;
    lines.push_back(
        fmt::format("{}: {} on {}, {} {}; the case would take {:.0f}% less", place_of(r),
                    format_time(r.auto_ns), count_of(r.threads_used, "thread"),
                    format_time(r.other_ns().value()), r.is_parallel() ? "on one" : "on all",
                    100 * gain_of(r.ratio.value())));
    lines.push_back("  " + r.advice);
  }
  return lines;
}

Table readable_regions(const Run& run, bool all) {
  Table table{{"region", "case", "calls", "threads", "auto", "never", "always", "case gains",
               "verdict", "note"}};
  const std::vector<ListedRegion> regions = by_time_lost(run);
  const auto time = [](std::optional<double> ns) { return ns > 0 ? cell(ns) : Cell(); };
  for (const auto& [decision, r] : regions) {
    if (!all && table.rows.size() == kMostRegionsShown) {
      table.rows.emplace_back(table.columns.size())[0] =
          fmt::format("… and {} more; --all shows them", regions.size() - kMostRegionsShown);
      break;
    }
    table.rows.push_back(
        {place_of(*r), full_name(*decision), calls_of(*r), std::int64_t{r->threads_used},
         time(r->auto_ns), time(r->never_ns), time(r->always_ns),
         r->ratio && r->lost_ns > 0 ? fmt::format("{:.1f}%", 100 * gain_of(*r->ratio)) : "",
         std::string(name_of(r->verdict)), r->is_wrong() ? r->advice : r->note});
  }
  return with_times(std::move(table));
}

Table region_table(const Run& run) {
  Table table{{"case", "module", "module_offset", "function", "file", "line", "calls",
               "threads_used", "auto_ns", "never_ns", "always_ns", "ratio", "ratio_low",
               "ratio_high", "lost_ns", "verdict", "note", "advice", "library"}};
  for (const auto& [decision, r] : by_time_lost(run)) {
    const auto bound = [&, r = r](double Interval::*member) {
      return r->ratio ? Cell((*r->ratio).*member) : Cell();
    };
    table.rows.push_back({decision->name, r->module, r->offset, cell(r->function), cell(r->file),
                          r->line > 0 ? Cell(std::int64_t{r->line}) : Cell(), r->calls,
                          std::int64_t{r->threads_used}, r->is_nested() ? Cell() : r->auto_ns,
                          cell(r->never_ns), cell(r->always_ns), bound(&Interval::estimate),
                          bound(&Interval::low), bound(&Interval::high), r->lost_ns,
                          std::string(name_of(r->verdict)), cell(r->note), cell(r->advice),
                          run.info_of(decision->library).build.library});
  }
  return table;
}

}  // namespace opbench::results

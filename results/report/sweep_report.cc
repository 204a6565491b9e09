#include "results/report/sweep_report.h"

#include <algorithm>

#include <fmt/color.h>
#include <fmt/format.h>

#include "results/report/digest.h"
#include "results/report/plot.h"
#include "results/report/regions.h"
#include "results/report/rivals.h"
#include "results/report/run_tables.h"
#include "results/report/scaling.h"
#include "results/report/table.h"
#include "results/report/units.h"

namespace opbench::results {
namespace {

// Returns the time of auto, or else of the faster mode that was timed.
double time_of(const CurvePoint& point) {
  return point.auto_ns.value_or(
      std::min(point.never_ns.value_or(HUGE_VAL), point.always_ns.value_or(HUGE_VAL)));
}

double gb_per_s(const CurvePoint& point) {
  return static_cast<double>(point.bytes) / time_of(point);
}

double gflop_per_s(const CurvePoint& point) { return point.flops / time_of(point); }

Table counts_by_size(const Curve& curve) {
  Table table{{curve.dimension.empty() ? "shape" : curve.dimension, "never", "always", "auto"}};
  const auto count = [&](const std::optional<double>& value) {
    return value ? format_value(*value, curve.params) : "";
  };
  for (const CurvePoint& p : curve.points) {
    table.rows.push_back({curve.dimension.empty() ? p.shape : format_count(p.elements),
                          count(p.never_ns), count(p.always_ns), count(p.auto_ns)});
  }
  return table;
}

Table by_size(const Curve& curve) {
  if (is_count(curve.params)) return counts_by_size(curve);
  Table table{{curve.dimension.empty() ? "size" : curve.dimension, "never", "always", "auto",
               "threads", "GB/s", "GFLOP/s", "of roof", "loss", ""}};
  const Crossover crossover = find_crossover(curve);
  for (std::size_t i = 0; i < curve.points.size(); ++i) {
    const CurvePoint& p = curve.points[i];
    const bool lost = p.is_judged() && p.loss() >= 0.005;
    const std::string remark = i == crossover.certain() ? "parallel wins from here"
                               : i == crossover.serial_wins && crossover.certain()
                                   ? "serial wins up to here"
                               : crossover.worst ? p.doubt
                                                 : "";
    table.rows.push_back(
        {format_size(p, curve.dimension), cell(p.never_ns), cell(p.always_ns), cell(p.auto_ns),
         p.auto_ns ? Cell(std::int64_t{p.auto_threads}) : Cell(),
         p.bytes > 0 ? fmt::format("{:.1f}", gb_per_s(p)) : "",
         p.flops > 0 ? fmt::format("{:.1f}", gflop_per_s(p)) : "",
         p.roof ? fmt::format("{:.0f}%", 100 * p.work() / time_of(p) / *p.roof) : "",
         lost ? fmt::format("{:.0f}%", 100 * p.loss()) : "", remark});
  }
  return with_times(std::move(table));
}

Table crossover_table(const std::vector<Curve>& curves) {
  Table table{{"kernel", "op", "pass", "dtype", "threads", "policy", "cache", "parallel_wins_from",
               "auto_switches_at", "worst_loss", "summary", "dimension", "serial_wins_to"}};
  for (const Curve& curve : curves) {
    const Crossover crossover = find_crossover(curve);
    const auto elements = [&](std::optional<std::size_t> i) {
      return i ? Cell(curve.points[*i].elements) : Cell();
    };
    const Parameters& a = curve.params;
    table.rows.push_back({curve.name(), a["op"], a["pass"], a["dtype"], axis_cell(a, "threads"),
                          a["policy"], a["cache"], elements(crossover.certain()),
                          elements(crossover.auto_switches),
                          crossover.worst ? Cell(curve.points[*crossover.worst].loss()) : Cell(),
                          describe(curve), cell(curve.dimension), elements(crossover.serial_wins)});
  }
  return table;
}

std::string describe_doubt(const Curve& curve, const CurvePoint& point) {
  return fmt::format("at {} {}", size_text(point, curve.dimension),
                     point.doubt.empty() ? "not every mode was timed" : point.doubt);
}

std::string describe_range(const Curve& curve, const CrossoverRange& range) {
  const auto size = [&](std::size_t i) { return size_text(curve.points[i], curve.dimension); };
  const auto wins = [](const CurvePoint& p) {
    return p.is_judged() && p.speedup() >= kRealSpeedup;
  };
  if (!range.parallel_wins)
    return std::ranges::any_of(curve.points, wins) ? "parallel wins only here and there"
                                                   : "parallel never wins";
  std::string text = *range.parallel_wins == 0 ? "parallel wins at every size"
                                               : "parallel wins from " + size(*range.parallel_wins);
  if (range.serial_wins)
    text = fmt::format("serial wins up to {} and {}",
                       format_count(curve.points[*range.serial_wins].elements), text);
  const CurvePoint& last = curve.points.back();
  return last.is_judged() && !wins(last) ? text + " but not at " + size(curve.points.size() - 1)
                                         : text;
}

bool is_joined(const Curve& curve, const std::vector<Scaling>& scalings) {
  return std::ranges::any_of(
      scalings, [&](const Scaling& one) { return contains(one.curves, curve.name()); });
}

// Returns lines that say what was not timed, and why.
std::vector<std::string> gaps_of(const Run& run) {
  Run untimed{.info = run.info, .cases = {}, .decisions = {}, .others = run.others};
  std::vector<std::string> lines;
  if (!run.info.gpu_problem.empty())
    lines.push_back("A GPU is required, but " + run.info.gpu_problem);
  for (const CaseResult& c : run.cases) {
    if (c.verdict == Verdict::kFailed)
      std::ranges::move(lines_in(full_name(c) + " failed: " + c.note), std::back_inserter(lines));
    if (!c.value) untimed.cases.push_back(c);
  }
  std::ranges::move(remarks(untimed, {}), std::back_inserter(lines));
  std::ranges::move(loop_remarks(run), std::back_inserter(lines));
  return lines;
}

}  // namespace

std::string describe(const Curve& curve) {
  const auto [serial_wins, parallel_wins, is_doubtful, auto_switches, worst] =
      find_crossover(curve);
  const std::vector<CurvePoint>& points = curve.points;
  if (is_count(curve.params)) {
    const CurvePoint& most = *std::ranges::max_element(points, {}, time_of);
    return fmt::format("at most {}, at {}", format_value(time_of(most), curve.params),
                       size_text(most, curve.dimension));
  }
  if (!worst) {
    const auto rate = [](const CurvePoint& p) {
      return p.flops > 0 ? gflop_per_s(p)
                         : static_cast<double>(p.bytes > 0 ? p.bytes : p.elements) / time_of(p);
    };
    const CurvePoint& peak = *std::ranges::max_element(points, {}, rate);
    return fmt::format("at best {}, at {}{}",
                       peak.flops > 0   ? fmt::format("{:.1f} GFLOP/s", rate(peak))
                       : peak.bytes > 0 ? fmt::format("{:.1f} GB/s", rate(peak))
                                        : format_time(1 / rate(peak)) + " an element",
                       size_text(peak, curve.dimension),
                       peak.doubt.empty() ? "" : "; the modes cannot be compared: " + peak.doubt);
  }
  const std::string wins =
      is_doubtful ? "the crossover is unknown: " +
                        describe_doubt(curve, points[parallel_wins.value_or(points.size()) - 1])
                  : describe_range(curve, {serial_wins, parallel_wins});
  const std::string switches =
      !auto_switches ? "auto stays serial"
      : *auto_switches == 0
          ? "auto is parallel throughout"
          : "auto switches at " + (curve.dimension.empty()
                                       ? format_count(points[*auto_switches].elements)
                                       : size_text(points[*auto_switches], curve.dimension));
  return fmt::format("{}, {}, worst loss {:.0f}%", wins, switches, 100 * points[*worst].loss());
}

std::string render_sweep(const Run& run, const ReportOptions& options,
                         const std::vector<Rivalry>& rivalries) {
  const std::vector<Curve> curves = curves_of(run);
  const std::vector<Scaling> scalings = scalings_of(curves);
  if (options.format == Format::kCsv) return to_csv(flat_table(run, options.invocation));
  if (options.format == Format::kJson) {
    std::vector<Member> members = json_members(run, summarise(run), options.invocation);
    members.emplace_back("sweeps", crossover_table(curves));
    members.emplace_back("scaling", scaling_table(scalings));
    members.emplace_back("rivals", rival_table(rivalries));
    return to_json(members);
  }
  const bool markdown = options.format == Format::kMarkdown;
  const auto line = [&](const std::string& text) {
    return markdown ? "- " + escape_markdown(text) + '\n' : printable(text) + '\n';
  };
  std::string out;
  std::string sentences;
  const auto add = [&](const std::string& name, const Table& table, const Plot* plot) {
    const auto style = options.colour ? fmt::text_style(fmt::emphasis::bold) : fmt::text_style();
    out += markdown ? "### " + escape_markdown(name) : fmt::format(style, "{}", printable(name));
    out += "\n\n" + render(without_empty_columns(table), "", options.format) + '\n';
    if (!markdown && plot != nullptr) out += to_text(*plot, options.colour) + '\n';
  };
  for (const Rivalry& rivalry : rivalries) {
    const Plot plot = plot_of(rivalry);
    add(rivalry.name, readable_rivals(rivalry), rivalry.rows.size() > 1 ? &plot : nullptr);
    sentences += line(fmt::format("{}: {}.", rivalry.name, describe(rivalry)));
    for (const std::string& remark : remarks_on(rivalry)) sentences += line(remark);
  }
  for (const Scaling& scaling : scalings) {
    const Plot plot = plot_of(scaling);
    add(scaling.name, readable_scaling(scaling), &plot);
    sentences += line(fmt::format("{}: {}.", scaling.name, describe(scaling)));
  }
  for (const Curve& curve : curves) {
    const Plot plot = plot_of(curve);
    const bool stands_alone = !is_joined(curve, scalings) && (rivalries.empty() || options.all);
    if (stands_alone) add(curve.name(), by_size(curve), curve.points.size() > 1 ? &plot : nullptr);
    if (stands_alone || (curve.params["threads"] != "1" && find_crossover(curve).worst))
      sentences += line(fmt::format("{}: {}.", curve.name(), describe(curve)));
  }
  for (const Table& more : {readable_regions(run, options.all), readable_bandwidths(run, true)}) {
    if (!more.rows.empty()) out += render(more, "", options.format) + '\n';
  }
  out += sentences + (curves.empty() ? "" : "\n");
  for (const auto& lines : {gaps_of(run), context_lines(run)}) {
    for (const std::string& text : lines) out += line(text);
  }
  return out;
}

std::string sweep_svg(const Run& run, const std::vector<Rivalry>& rivalries) {
  std::vector<Panel> panels;
  panels.reserve(rivalries.size());
  for (const Rivalry& one : rivalries) panels.push_back({one.name, describe(one), plot_of(one)});
  const std::vector<Curve> curves = curves_of(run);
  const std::vector<Scaling> scalings = scalings_of(curves);
  for (const Scaling& one : scalings) panels.push_back({one.name, describe(one), plot_of(one)});
  for (const Curve& curve : curves) {
    if (rivalries.empty() && !is_joined(curve, scalings))
      panels.push_back({curve.name(), describe(curve), plot_of(curve)});
  }
  return to_svg(panels);
}

}  // namespace opbench::results

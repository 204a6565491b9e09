#include "results/report/history_report.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include <fmt/compile.h>
#include <fmt/format.h>

#include "results/judge/estimate.h"
#include "results/report/json.h"
#include "results/report/units.h"

namespace opbench::results {
namespace {

using Write = std::function<void(const std::string&)>;

constexpr std::size_t kSparkWidth = 40;
// A sparkline's full height stands for at least this change, as a logarithm.
constexpr double kLeastSparkRange = 0.2;

struct View {
  const Timeline& timeline;
  std::size_t first;
  ChangeFinder finder{timeline};

  std::span<const float> times_of(const Track& track) const {
    return std::span(track.times).subspan(first);
  }

  std::int64_t runs_of(const Track& track) const {
    return std::ranges::count_if(times_of(track), [](float ns) { return ns > 0; });
  }

  std::vector<Change> shown(std::vector<Change> changes) const {
    std::erase_if(changes, [&](const Change& change) { return change.first < first; });
    return changes;
  }
};

std::string describe(const Timeline& timeline, const Change& change) {
  const Moment& first = timeline.runs[change.first];
  const std::string commits = commit_range(timeline, change);
  const std::string cause =
      change.cause == Cause::kUnknown ? "code or environment" : std::string(name_of(change.cause));
  return fmt::format("{} from run {} ({:.10}{}{}): {}", format_change(change.ratio), first.run,
                     first.started, commits.empty() ? "" : ", ", commits, cause);
}

void write_for_people(const View& view, Format format, const Write& write) {
  const bool markdown = format == Format::kMarkdown;
  const Timeline& timeline = view.timeline;
  const auto line = [&](const std::string& text) {
    return (markdown ? escape_markdown(text) + '\n' : printable(text)) + '\n';
  };
  std::string out =
      (markdown ? "### " : "") +
      line(fmt::format(
          "{}{} on {}: {}, {:.10} to {:.10}", timeline.library,
          timeline.compiler.empty() ? "" : " by " + timeline.compiler, timeline.machine,
          count_of(std::ssize(timeline.runs) - static_cast<std::int64_t>(view.first), "run"),
          timeline.runs[view.first].started, timeline.runs.back().started));
  for (const Change& shift : view.shown(view.finder.shifts()))
    out += line("The median case moved " + describe(timeline, shift));

  Table table{{"case", "history", "runs", "level", "lasting changes"}};
  for (const Track& track : timeline.tracks) {
    if (view.runs_of(track) == 0) continue;
    const CaseChanges found = view.finder.changes_of(track);
    table.rows.push_back({track.name,
                          sparkline(view.times_of(track), kSparkWidth),
                          view.runs_of(track),
                          value_cell(track.value_of(found.level_ns), track.params),
                          {}});
    for (const Change& change : view.shown(found.changes)) {
      if (table.rows.back().back() != Cell()) table.rows.emplace_back(table.columns.size());
      table.rows.back().back() = describe(timeline, change);
    }
  }
  write(out + (markdown ? "" : "\n") + render(with_times(std::move(table)), "", format));
}

Table change_table(const View& view, const std::vector<Change>& changes) {
  Table table{
      {"run", "ratio", "cause", "evidence", "started", "previous_run", "from_commit", "to_commit"}};
  for (const Change& change : view.shown(changes)) {
    const Moment& before = view.timeline.runs[change.before];
    const Moment& first = view.timeline.runs[change.first];
    table.rows.push_back({first.run, change.ratio, std::string(name_of(change.cause)),
                          std::string(name_of(change.evidence)), first.started, before.run,
                          cell(before.commit), cell(first.commit)});
  }
  return table;
}

std::string series_json(const View& view, const Track& track) {
  const CaseChanges found = view.finder.changes_of(track);
  const bool is_counted = is_count(track.params);
  std::string text = to_json({{"case", track.name},
                              {"library", view.timeline.library},
                              {"machine", view.timeline.machine},
                              {"level_ns", is_counted ? Cell() : found.level_ns},
                              {"metric", metric_of(track.params)},
                              {"level", track.value_of(found.level_ns)},
                              {"changes", change_table(view, found.changes)}});
  text.resize(text.rfind('}'));
  text += ",\n \"points\": [";
  for (std::size_t i = view.first; i < track.times.size(); ++i) {
    if (track.times[i] == 0) continue;
    if (text.back() != '[') text += ", ";
    fmt::format_to(std::back_inserter(text), FMT_COMPILE("{{\"run\": {}, \"{}\": {}}}"),
                   view.timeline.runs[i].run, is_counted ? "value" : "time_ns",
                   static_cast<float>(track.value_of(track.times[i])));
  }
  return text + "]}";
}

void write_json(const std::vector<View>& views, const Write& write) {
  write("{\"series\": [");
  const char* before = "\n";
  Table shifts;
  for (const View& view : views) {
    for (const Track& track : view.timeline.tracks) {
      if (view.runs_of(track) > 0) write(std::exchange(before, ",\n") + series_json(view, track));
    }
    Table own = change_table(view, view.finder.shifts());
    own.columns.insert(own.columns.end(), {"library", "machine"});
    shifts.columns = own.columns;
    for (auto& row : own.rows)
      row.insert(row.end(), {view.timeline.library, view.timeline.machine});
    shifts.rows.insert(shifts.rows.end(), own.rows.begin(), own.rows.end());
  }
  write("],\n " + to_json({{"shifts", shifts}}).substr(1));
}

// Writes a row for each point, with any change that starts there.
void write_csv(const std::vector<View>& views, const Write& write) {
  Table table{{"case", "library", "machine", "run", "started", "git_commit", "time_ns",
               "change_ratio", "cause", "shift_ratio", "metric", "value"}};
  write(to_csv(table));
  for (const View& view : views) {
    const std::vector<Change>& shifts = view.finder.shifts();
    for (const Track& track : view.timeline.tracks) {
      const std::vector<Change> changes = view.finder.changes_of(track).changes;
      table.rows.clear();
      for (std::size_t i = view.first; i < track.times.size(); ++i) {
        if (track.times[i] == 0) continue;
        const Moment& run = view.timeline.runs[i];
        const auto change = std::ranges::find(changes, i, &Change::first);
        const auto shift = std::ranges::find(shifts, i, &Change::first);
        const bool changed = change != changes.end();
        table.rows.push_back({track.name, view.timeline.library, view.timeline.machine, run.run,
                              run.started, cell(run.commit),
                              is_count(track.params) ? Cell() : double{track.times[i]},
                              changed ? Cell(change->ratio) : Cell(),
                              changed ? Cell(std::string(name_of(change->cause))) : Cell(),
                              shift == shifts.end() ? Cell() : shift->ratio,
                              metric_of(track.params), track.value_of(track.times[i])});
      }
      write(csv_rows(table));
    }
  }
}

}  // namespace

std::string sparkline(std::span<const float> times, std::size_t width) {
  constexpr std::array kBars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const std::vector<double> logs = logs_of({times.begin(), times.end()}).values;
  const std::size_t count = std::min(logs.size(), width);
  std::vector<double> heights;
  for (std::size_t i = 0; i < count; ++i)
    heights.push_back(median(
        {logs.data() + i * logs.size() / count, logs.data() + (i + 1) * logs.size() / count}));
  if (heights.empty()) return "";
  const auto [low, high] = std::ranges::minmax(heights);
  std::string line;
  for (const double height : heights)
    line += kBars[static_cast<std::size_t>(
        std::lround(7 * (height - low) / std::max(high - low, kLeastSparkRange)))];
  return line;
}

std::string commit_range(const Timeline& timeline, const Change& change) {
  const std::string& from = timeline.runs[change.before].commit;
  const std::string& to = timeline.runs[change.first].commit;
  if (from.empty() || to.empty()) return "";
  return from == to ? fmt::format("{:.8}", to) : fmt::format("{:.8}..{:.8}", from, to);
}

void write_history(std::span<const Timeline> timelines, const std::string& since, Format format,
                   const Write& write) {
  std::vector<View> views;
  for (const Timeline& timeline : timelines) {
    const auto first = std::ranges::lower_bound(timeline.runs, since, {}, &Moment::started);
    if (first != timeline.runs.end())
      views.push_back({timeline, static_cast<std::size_t>(first - timeline.runs.begin())});
  }
  if (format == Format::kJson) return write_json(views, write);
  if (format == Format::kCsv) return write_csv(views, write);
  if (views.empty())
    write(
        "No run of these cases passes the filters. Sweeps and comparisons are no part of "
        "history.\n");
  for (const View& view : views) {
    if (&view != views.data()) write("\n");
    write_for_people(view, format, write);
  }
}

}  // namespace opbench::results

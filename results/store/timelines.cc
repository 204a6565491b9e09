#include "results/store/timelines.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "results/store/cases.h"

namespace opbench::results {
namespace {

// Results lie in the order of their runs, so finding one costs as much as reading this many.
constexpr std::size_t kRowsForASeek = 20;

// Returns the matching timelines with their runs, but without their cases.
std::vector<Timeline> outlines(Database& database, const HistoryFilter& filter) {
  const bool is_a_kind = database.exists("SELECT 1 FROM machine WHERE kind = ?", filter.machine);
  std::map<std::pair<std::string, std::string>, Timeline> found;
  Rows rows = database.query(
      "SELECT run, started, git_commit, library_hash, count(*) OVER (PARTITION BY run) > 1,"
      " library, coalesce(kind, machine), label, planned_cases, threshold, timing"
      " FROM runs LEFT JOIN (SELECT DISTINCT run, machine AS kind FROM shards) USING (run)"
      " WHERE command IN ('run', 'import') AND library = coalesce(?, library)"
      " ORDER BY started, run",
      or_null(filter.library));
  while (rows.next()) {
    Moment moment;
    std::string library;
    std::string machine;
    rows.read(moment.run, moment.started, moment.commit, moment.build, moment.is_mixed, library,
              machine);
    if (!matches(filter.label.empty() ? "*" : filter.label, rows.get<std::string>()) ||
        !(filter.machine == machine ||
          (!is_a_kind && matches(fmt::format("*{}*", filter.machine), machine))))
      continue;
    Timeline& timeline =
        found.try_emplace({library, machine}, Timeline{library, machine}).first->second;
    timeline.runs.push_back(std::move(moment));
    timeline.cases = std::max(timeline.cases, static_cast<std::size_t>(rows.get<std::int64_t>()));
    rows.read(timeline.threshold, timeline.runs.back().timing);
  }
  std::vector<Timeline> timelines;
  for (auto& entry : found) timelines.push_back(std::move(entry.second));
  return timelines;
}

// Returns an SQL condition that picks the results of run ?1 that the kind of machine ?2 measured.
std::string on_machine(const Moment& run) {
  return run.is_mixed ? "shard IN (SELECT shard FROM shards WHERE run = ?1 AND machine = ?2)"
                      : "?2 NOT NULL";
}

void read_noise_sample(Database& database, Timeline& timeline) {
  std::map<std::int64_t, Times> noise_sample;
  for (std::size_t i = 0; i < timeline.runs.size(); ++i) {
    const Moment& run = timeline.runs[i];
    Rows rows =
        database.query(fmt::format("SELECT case_id, noise_sample.time_ns, noise_sample.verdict "
                                   "FROM noise_sample {} WHERE run_id = ?1 AND {}",
                                   run.is_mixed ? "CROSS JOIN result USING (run_id, case_id)" : "",
                                   on_machine(run)),
                       run.run, timeline.machine);
    std::map<Verdict, int> counts;
    int total = 0;
    for (; rows.next(); ++total) {
      Times& times =
          noise_sample.try_emplace(rows.get<std::int64_t>(), timeline.runs.size()).first->second;
      times[i] = static_cast<float>(rows.get<double>());
      const auto verdict = rows.get<Verdict>();
      const bool is_same_code = verdict == Verdict::kEnvironment || verdict == Verdict::kLayout;
      ++counts[is_same_code ? Verdict::kSame : verdict];
    }
    for (const auto& [verdict, count] : counts) {
      if (2 * count > total) timeline.runs[i].mostly = verdict;
    }
  }
  for (auto& entry : noise_sample) timeline.noise_sample.push_back(std::move(entry.second));
}

// Reads a row's level. With `has_pairs`, it reads the ratio, baseline and verdict too.
void read_point(Rows& rows, Track& track, std::size_t run, std::size_t runs, bool has_pairs) {
  track.times.resize(runs);
  track.times[run] = static_cast<float>(rows.get<double>());
  if (!has_pairs) return;
  track.pairs.resize(runs);
  Paired& pair = track.pairs[run];
  pair.ratio = static_cast<float>(rows.get<double>());
  rows.read(pair.baseline, pair.verdict);
}

void read_tracks(Database& database, Timeline& timeline, const std::vector<KnownCase>& cases) {
  std::vector<Track> tracks;
  std::vector<std::int64_t> ids;
  for (const KnownCase& known : cases) {
    if (known.library != timeline.library) continue;
    ids.push_back(known.id);
    tracks.push_back({known.name});
  }
  Rows counted = database.query("SELECT id, metric FROM bench_case WHERE metric != 'time'");
  for (std::int64_t id = 0; counted.next(id);) {
    if (const auto found = std::ranges::lower_bound(ids, id); found != ids.end() && *found == id)
      tracks.begin()[found - ids.begin()].params.set("metric", counted.get<std::string>());
  }
  const std::size_t runs = timeline.runs.size();
  for (std::size_t i = 0; i < runs && !ids.empty(); ++i) {
    const bool has_pairs = !timeline.runs[i].build.empty();
    const std::string select =
        std::string("SELECT case_id, coalesce(time_ns, value + 1) AS level") +
        (has_pairs ? ", iif(evidence IN ('paired', 'processes') AND verdict != 'inconclusive'"
                     " AND coalesce(gap, 'system') = 'system', ratio, 0), baseline_id, verdict"
                   : "") +
        " FROM result WHERE run_id = ?1 AND case_id BETWEEN ?3 AND ?4 AND level > 0 AND " +
        on_machine(timeline.runs[i]);
    // Cases whose numbers are close are read in one go.
    for (std::size_t first = 0, last = 0; first < ids.size(); first = ++last) {
      while (last + 1 < ids.size() && ids[last + 1] - ids[last] < std::int64_t{kRowsForASeek})
        ++last;
      Rows rows =
          database.query(select, timeline.runs[i].run, timeline.machine, ids[first], ids[last]);
      for (std::size_t k = first; rows.next();) {
        const auto id = rows.get<std::int64_t>();
        while (ids[k] < id) ++k;
        if (ids[k] == id) read_point(rows, tracks[k], i, runs, has_pairs);
      }
    }
  }
  std::erase_if(tracks, [](const Track& track) { return track.times.empty(); });
  timeline.tracks = std::move(tracks);
  if (!timeline.tracks.empty()) read_noise_sample(database, timeline);
}

}  // namespace

std::vector<Timeline> read_timelines(Database& database, const HistoryFilter& filter) {
  const std::vector<KnownCase> cases = matching_cases(database, filter.pattern, filter.library);
  std::vector<Timeline> timelines = outlines(database, filter);
  database.snapshot([&] {
    for (Timeline& timeline : timelines) read_tracks(database, timeline, cases);
  });
  std::erase_if(timelines, [](const Timeline& timeline) { return timeline.tracks.empty(); });
  return timelines;
}

Timeline read_timeline_to(Database& database, const RunInfo& last, std::size_t runs) {
  for (Timeline& timeline : outlines(database, {"", last.build.library})) {
    const auto end = std::ranges::find(timeline.runs, last.number, &Moment::run);
    if (end == timeline.runs.end() || timeline.machine != last.machine.kind()) continue;
    timeline.runs.erase(end + 1, timeline.runs.end());
    if (timeline.runs.size() > runs)
      timeline.runs.erase(timeline.runs.begin(),
                          timeline.runs.end() - static_cast<std::ptrdiff_t>(runs));
    timeline.threshold = last.limits.threshold;
    std::vector<KnownCase> cases;
    Rows rows = database.query(
        "SELECT id, name FROM result JOIN bench_case ON id = case_id WHERE run_id = ? ORDER BY id",
        last.number);
    while (rows.next())
      cases.push_back({rows.get<std::int64_t>(), rows.get<std::string>(), timeline.library});
    timeline.cases = cases.size();
    read_tracks(database, timeline, cases);
    return std::move(timeline);
  }
  return {};
}

}  // namespace opbench::results

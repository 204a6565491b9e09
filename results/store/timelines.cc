#include "results/store/timelines.h"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "results/judge/compilers.h"
#include "results/store/baselines.h"
#include "results/store/cases.h"

namespace opbench::results {
namespace {

// Results lie in the order of their runs, so finding one costs as much as reading this many.
constexpr std::size_t kRowsForASeek = 20;

// Returns the matching timelines with their runs, but without their cases.
std::vector<Timeline> outlines(Database& database, const HistoryFilter& filter) {
  const bool is_a_kind = database.exists("SELECT 1 FROM machine WHERE kind = ?", filter.machine);
  std::map<std::tuple<std::string, std::string, const Lineage*>, Timeline> found;
  Rows rows = database.query(
      "SELECT run, started, git_commit, library_hash, count(*) OVER (PARTITION BY part) > 1, part,"
      " library, coalesce(kind, machine), label, planned_cases, threshold, timing"
      " FROM subjects LEFT JOIN (SELECT DISTINCT run, library, machine AS kind FROM shards)"
      " USING (run, library)"
      " WHERE command IN ('run', 'import') AND library = coalesce(?, library)"
      " ORDER BY started, run",
      or_null(filter.library));
  while (rows.next()) {
    Moment moment;
    std::string library;
    std::string machine;
    rows.read(moment.run, moment.started, moment.commit, moment.build, moment.is_mixed, moment.id,
              library, machine);
    if (!matches(filter.label.empty() ? "*" : filter.label, rows.get<std::string>()) ||
        !(filter.machine == machine ||
          (!is_a_kind && matches(fmt::format("*{}*", filter.machine), machine))))
      continue;
    const auto lineage = std::ranges::find_if(
        filter.lineages, [&](const Lineage& one) { return one.contains(moment.id); });
    if (lineage == filter.lineages.end()) continue;
    Timeline& timeline =
        found.try_emplace({library, machine, &*lineage}, Timeline{library, machine}).first->second;
    timeline.runs.push_back(std::move(moment));
    timeline.cases = std::max(timeline.cases, static_cast<std::size_t>(rows.get<std::int64_t>()));
    rows.read(timeline.threshold, timeline.runs.back().timing);
  }
  std::vector<Timeline> timelines;
  for (auto& [key, timeline] : found) {
    const Lineage& lineage = *std::get<2>(key);
    const Ancestry& ancestry = lineage.ancestry();
    if (lineage.head().branch) {
      std::ranges::stable_sort(timeline.runs, {}, [&](const Moment& moment) {
        return ancestry.depth_of(ancestry.run(moment.id));
      });
    }
    const auto library_of = [](const Lineage& one) { return one.head().library; };
    if (std::ranges::count(filter.lineages, timeline.library, library_of) > 1)
      timeline.compiler = compiler_family(lineage.head().compiler);
    timelines.push_back(std::move(timeline));
  }
  return timelines;
}

// Returns an SQL condition that picks the results of run ?1 that the kind of machine ?2 measured.
std::string on_machine(const Moment& run) {
  return run.is_mixed ? "shard IN (SELECT number FROM shard JOIN machine ON id = machine_id"
                        " WHERE run_id = ?1 AND kind = ?2)"
                      : "?2 NOT NULL";
}

// Each version of an imported benchmark is a series of its own.
void read_noise_sample(Database& database, Timeline& timeline) {
  std::map<std::pair<std::int64_t, std::string>, Times> noise_sample;
  for (std::size_t i = 0; i < timeline.runs.size(); ++i) {
    const Moment& run = timeline.runs[i];
    const bool is_imported = run.build.empty();
    Rows rows = database.query(
        fmt::format("SELECT case_id, {}, noise_sample.time_ns, noise_sample.verdict "
                    "FROM noise_sample {} WHERE run_id = ?1 AND {}",
                    is_imported ? "route" : "NULL",
                    run.is_mixed || is_imported ? "CROSS JOIN result USING (run_id, case_id)" : "",
                    on_machine(run)),
        run.id, timeline.machine);
    std::map<Verdict, int> counts;
    int total = 0;
    for (; rows.next(); ++total) {
      std::pair<std::int64_t, std::string> series;
      rows.read(series.first, series.second);
      Times& times = noise_sample.try_emplace(series, timeline.runs.size()).first->second;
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

// This is what a case's imported results say besides their times.
struct ImportedTrack {
  // It has each run in which the version changed. Runs that name none belong to the next version.
  std::vector<std::pair<std::size_t, std::string>> versions;
  float floor = 0;  // It is the tool's resolution, if a time was 0.

  void read(Rows& rows, std::size_t run, float& time) {
    auto version = rows.get<std::string>();
    if (!version.empty() && (versions.empty() || versions.back().second != version))
      versions.emplace_back(versions.empty() ? 0 : run, std::move(version));
    if (time > 0) return;
    time = static_cast<float>(rows.get<std::optional<double>>().value_or(kUsualResolutionNs));
    floor = std::max(floor, time);
  }

  // Leaves the times of the latest version, with none below the floor.
  void apply_to(Times& times) const {
    for (float& time : times) time = time > 0 ? std::max(time, floor) : 0;
    for (std::size_t i = 0; i + 1 < versions.size(); ++i) {
      if (versions[i].second != versions.back().second)
        std::fill(&times[versions[i].first], &times[versions[i + 1].first], 0);
    }
  }
};

void read_pair(Rows& rows, Paired& pair) {
  pair.ratio = static_cast<float>(rows.get<double>());
  rows.read(pair.baseline, pair.verdict);
}

// Selects the cases from ?3 to ?4, each with its level, and then what its kind of run has to add.
std::string select_points(const Moment& run) {
  const bool has_pairs = !run.build.empty();
  return fmt::format(
      "SELECT case_id, coalesce(time_ns, value + 1) AS level, {} FROM result"
      " WHERE run_id = ?1 AND case_id BETWEEN ?3 AND ?4 AND level {} 0 AND {}",
      has_pairs ? "iif(evidence IN ('paired', 'processes') AND verdict != 'inconclusive'"
                  " AND coalesce(gap, 'system') = 'system', ratio, 0), baseline_id, verdict"
                : fmt::format("route, iif(time_ns > 0, NULL, (SELECT counter.value FROM counter"
                              " WHERE counter.run_id = ?1 AND counter.case_id = result.case_id"
                              " AND name = '{}'))",
                              kResolution),
      has_pairs ? ">" : ">=", on_machine(run));
}

// A renamed case takes the times of its former self, in the runs that it has none for.
void inherit(Track& track, const Track& former) {
  track.times.resize(std::max(track.times.size(), former.times.size()));
  track.pairs.resize(std::max(track.pairs.size(), former.pairs.size()));
  for (std::size_t run = 0; run < former.times.size(); ++run) {
    if (track.times[run] > 0) continue;
    track.times[run] = former.times[run];
    if (!former.pairs.empty()) track.pairs[run] = former.pairs[run];
  }
}

void read_tracks(Database& database, Timeline& timeline, const std::vector<KnownCase>& cases) {
  // A former case that was not asked for has no name here.
  std::map<std::int64_t, std::string> names;
  for (const KnownCase& known : cases) {
    if (known.library == timeline.library) names[known.id] = known.name;
  }
  const std::vector<StoredRename> renames = read_renames(database, timeline.library);
  for (const StoredRename& one : renames | std::views::reverse) {
    if (names.contains(one.case_id)) names.try_emplace(one.former_id);
  }
  std::vector<Track> tracks;
  std::vector<std::int64_t> ids;
  for (const auto& [id, name] : names) {
    ids.push_back(id);
    tracks.push_back({.name = name, .id = id});
  }
  Rows counted = database.query("SELECT id, metric FROM bench_case WHERE metric != 'time'");
  for (std::int64_t id = 0; counted.next(id);) {
    if (const auto found = std::ranges::lower_bound(ids, id); found != ids.end() && *found == id)
      tracks.begin()[found - ids.begin()].params.set("metric", counted.get<std::string>());
  }
  const std::size_t runs = timeline.runs.size();
  std::vector<ImportedTrack> imported(tracks.size());
  const auto read_point = [&](Rows& rows, std::size_t k, std::size_t run) {
    Track& track = tracks[k];
    track.times.resize(runs);
    track.times[run] = static_cast<float>(rows.get<double>());
    if (timeline.runs[run].build.empty()) return imported[k].read(rows, run, track.times[run]);
    track.pairs.resize(runs);
    read_pair(rows, track.pairs[run]);
  };
  for (std::size_t i = 0; i < runs && !ids.empty(); ++i) {
    const std::string select = select_points(timeline.runs[i]);
    // Cases whose numbers are close are read in one go.
    for (std::size_t first = 0, last = 0; first < ids.size(); first = ++last) {
      while (last + 1 < ids.size() && ids[last + 1] - ids[last] < std::int64_t{kRowsForASeek})
        ++last;
      Rows rows =
          database.query(select, timeline.runs[i].id, timeline.machine, ids[first], ids[last]);
      for (std::size_t k = first; rows.next();) {
        const auto id = rows.get<std::int64_t>();
        while (ids[k] < id) ++k;
        if (ids[k] == id) read_point(rows, k, i);
      }
    }
  }
  for (std::size_t k = 0; k < tracks.size(); ++k) imported[k].apply_to(tracks[k].times);
  const auto track_of = [&](std::int64_t id) -> Track& {
    return tracks.begin()[std::ranges::lower_bound(ids, id) - ids.begin()];
  };
  for (const StoredRename& one : renames) {
    if (names.contains(one.case_id) && names.contains(one.former_id) &&
        !track_of(one.case_id).times.empty())
      inherit(track_of(one.case_id), track_of(one.former_id));
  }
  std::erase_if(tracks,
                [](const Track& track) { return track.times.empty() || track.name.empty(); });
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

std::vector<Timeline> read_outlines(Database& database, const Lineage& lineage) {
  return outlines(database, {"", lineage.head().library, "", "", {lineage}});
}

void read_all_tracks(Database& database, Timeline& timeline) {
  std::vector<KnownCase> cases;
  Rows rows = database.query("SELECT id, name, library FROM bench_case WHERE library = ?",
                             timeline.library);
  for (KnownCase known; rows.next(known.id, known.name, known.library);) cases.push_back(known);
  read_tracks(database, timeline, cases);
}

Timeline read_timeline_to(Database& database, const RunInfo& last, const Lineage& lineage,
                          std::size_t runs) {
  for (Timeline& timeline : read_outlines(database, lineage)) {
    if (timeline.machine != last.machine.kind() || !timeline.end_with(last.number)) continue;
    timeline.keep_last(runs);
    timeline.threshold = last.limits.threshold;
    std::vector<KnownCase> cases;
    Rows rows = database.query(
        "SELECT id, name FROM result JOIN bench_case ON id = case_id WHERE run_id = ? ORDER BY id",
        last.id);
    while (rows.next())
      cases.push_back({rows.get<std::int64_t>(), rows.get<std::string>(), timeline.library});
    timeline.cases = cases.size();
    read_tracks(database, timeline, cases);
    return std::move(timeline);
  }
  return {};
}

}  // namespace opbench::results

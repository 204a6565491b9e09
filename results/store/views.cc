#include <fmt/ranges.h>

#include "results/cases/axes.h"
#include "results/store/schema.h"

namespace opbench::results {
namespace {

// Users query the views, so their columns keep their places. Later axes go where {axes} is.
constexpr auto kViews = std::to_array<std::pair<const char*, const char*>>({
    {"runs", R"sql(
SELECT run.id AS run, started, label, git_commit, machine.kind AS machine, finished, seconds,
       command, suite, git_dirty, coalesce(imported_library, build.library) AS library,
       build.hash AS library_hash, library_path, compiler, flags, isa, openmp_runtime,
       openmp_settings, processor, caches, cores, gpu, threshold,
       omp_tolerance, planned_cases, uuid, version, gpu_problem, shard, shards, timing,
       yardstick_ns
FROM run JOIN machine ON machine.id = machine_id LEFT JOIN build ON build.id = build_id)sql"},
    // A build's commit is that of its first run from a checkout without changes, if it has one.
    {"builds", R"sql(
SELECT hash, library, compiler, flags, openmp_runtime, run, git_commit, git_dirty
FROM build LEFT JOIN (
  SELECT build_id, id AS run, git_commit, git_dirty, min(coalesce(git_dirty, 2) || started)
  FROM run GROUP BY build_id) ON build_id = build.id)sql"},
    {"timings", R"sql(
SELECT run_id AS run, name AS case_name, op, pass, dtype, shape, elements, mode, threads, request,
       device, alignment, storage, density, backend, attributes, time_ns, threads_used, route,
       bytes, bytes / time_ns AS gb_per_s, library, policy, cache, copy_ns / time_ns AS copy_share,
       shard AS from_shard, dimensions, flops, flops / time_ns AS gflop_per_s, peak_gflop_per_s,
       peak_gb_per_s, max(flops / peak_gflop_per_s, bytes / peak_gb_per_s) / time_ns AS roof_share,
       time_ns AS median_ns, spread AS spread_ns{axes}
FROM result JOIN bench_case ON bench_case.id = case_id WHERE time_ns IS NOT NULL)sql"},
    {"verdicts", R"sql(
SELECT run_id AS run, name AS case_name, verdict, evidence, ratio, ratio_low, ratio_high, time_ns,
       build.hash AS baseline_hash, note, op, pass, dtype, shape, elements, mode, bench_case.library,
       CASE WHEN verdict = 'failed' THEN 'failed'
            WHEN gap = 'system' THEN 'compared'
            WHEN gap = 'noise' THEN 'inconclusive'
            WHEN gap NOT NULL THEN 'unchecked'
            WHEN verdict IN ('new', 'skipped', 'inconclusive') THEN verdict
            ELSE 'compared' END AS coverage,
       gap, coalesce(metric, 'time') AS metric, coalesce(time_ns, value) AS value, unit,
       dimensions, spread, baseline_value, origin.git_commit AS baseline_commit{axes}
FROM result JOIN bench_case ON bench_case.id = case_id
LEFT JOIN build ON build.id = baseline_id LEFT JOIN builds origin USING (hash))sql"},
    {"omp_decisions", R"sql(
SELECT run_id AS run, name AS case_name, op, pass, dtype, shape, elements, always_ns, auto_ns,
       never_ns, threads_used, regret, regret_low, regret_high, verdict, success, note, library,
       policy, cache, threads, shared, dimensions{axes}
FROM decision JOIN bench_case ON bench_case.id = case_id)sql"},
    {"samples", R"sql(
SELECT run, case_name, process, round, iterations, iif(metric = 'time', value, NULL) AS time_ns,
       iif(metric = 'time', baseline, NULL) AS baseline_ns, distrust, metric, unit, value, baseline
FROM (SELECT run_id AS run, name AS case_name, process, slice.key AS round, iterations, distrust,
        coalesce(metric, 'time') AS metric, unit, 1.0 * slice.value / iterations AS value,
        1.0 * json_extract(baseline_slices, '$[' || slice.key || ']') / iterations AS baseline
      FROM trial JOIN bench_case ON bench_case.id = case_id, json_each(slices) AS slice))sql"},
    {"dependencies", "SELECT run_id AS run, name, path, hash FROM dependency"},
    {"inputs", R"sql(
SELECT run_id AS run, name AS case_name, path, kind, hash, library
FROM result JOIN bench_case ON bench_case.id = case_id JOIN input ON list = inputs)sql"},
    {"acceptances", R"sql(
SELECT run_id AS run, name AS case_name, verdict, who, at, reason, pattern, bench_case.library
FROM acceptance JOIN waiver ON waiver.id = waiver_id JOIN bench_case ON bench_case.id = case_id)sql"},
    {"mutes", "SELECT pattern, until, who, at, reason, library FROM waiver WHERE action = 'mute'"},
    {"unmeasured",
     "SELECT run_id AS run, name AS case_name FROM agenda JOIN bench_case ON id = case_id"},
    {"left_out", R"sql(
SELECT run_id AS run, name AS case_name,
       iif(EXISTS (SELECT 1 FROM baseline JOIN run earlier ON earlier.id = baseline.run_id
                   WHERE baseline.case_id = agenda.case_id
                     AND (earlier.started, earlier.id) < (run.started, run.id)),
           'unchecked', 'skipped') AS coverage
FROM agenda JOIN bench_case ON bench_case.id = case_id JOIN run ON run.id = run_id
WHERE finished NOT NULL)sql"},
    {"shards", R"sql(
SELECT run_id AS run, number AS shard, started, finished, seconds, kind AS machine,
       hash AS library_hash, planned_cases, gpu_problem, uuid
FROM shard JOIN machine ON machine.id = machine_id JOIN build ON build.id = build_id)sql"},
    {"counters", R"sql(
SELECT run_id AS run, bench_case.name AS case_name, counter.name AS counter, value
FROM counter JOIN bench_case ON bench_case.id = case_id)sql"},
});

}  // namespace

void create_views(Database& database) {
  const std::string axes = fmt::to_string(fmt::join(with_later_axes({""}), ", "));
  for (const auto& [name, select] : kViews) {
    database.script(fmt::format("DROP VIEW IF EXISTS {0}; CREATE VIEW {0} AS {1}", name,
                                fmt::format(fmt::runtime(select), fmt::arg("axes", axes))));
  }
}

}  // namespace opbench::results

#include <fmt/ranges.h>

#include "results/cases/axes.h"
#include "results/judge/coverage.h"
#include "results/store/schema.h"

namespace opbench::results {
namespace {

// A table with a run_id gets that run's number from this.
constexpr const char* kRuns = "JOIN (SELECT id AS run_id, number AS run FROM run) USING (run_id)";

// Users query the views, so their columns keep their places. Later axes go where {axes} is.
constexpr auto kViews = std::to_array<std::pair<const char*, const char*>>({
    {"subjects", R"sql(
SELECT number AS run, started, label, git_commit, machine.kind AS machine, finished, seconds,
       command, suite, git_dirty, coalesce(imported_library, build.library) AS library,
       build.hash AS library_hash, library_path, compiler, flags, isa, openmp_runtime,
       openmp_settings, processor, caches, cores, gpu, threshold,
       omp_tolerance, planned_cases, uuid, version, gpu_problem, shard, shards, timing,
       yardstick_ns, git_branch, run.id AS part
FROM run JOIN machine ON machine.id = machine_id LEFT JOIN build ON build.id = build_id)sql"},
    {"runs", R"sql(
SELECT run, started, label, git_commit, machine,
       (SELECT iif(count(*) = count(finished), max(finished), NULL) FROM run
        WHERE number = first.run) AS finished,
       (SELECT sum(seconds) FROM run WHERE number = first.run) AS seconds, command, suite, git_dirty,
       (SELECT group_concat(library, ', ') FROM subjects WHERE run = first.run) AS library,
       library_hash, library_path, compiler, flags, isa, openmp_runtime,
       openmp_settings, processor, caches, cores, gpu, threshold, omp_tolerance,
       (SELECT sum(planned_cases) FROM run WHERE number = first.run) AS planned_cases,
       uuid, version, gpu_problem, shard, shards, timing, yardstick_ns, git_branch
FROM subjects first WHERE part = (SELECT min(id) FROM run WHERE number = first.run))sql"},
    // A build's commit is that of its first run from a checkout without changes, if it has one.
    {"builds", R"sql(
SELECT hash, library, compiler, flags, openmp_runtime, run, git_commit, git_dirty
FROM build LEFT JOIN (
  SELECT build_id, number AS run, git_commit, git_dirty, min(coalesce(git_dirty, 2) || started)
  FROM run GROUP BY build_id) ON build_id = build.id)sql"},
    {"timings", R"sql(
SELECT run, name AS case_name, op, pass, dtype, shape, elements, mode, threads, request,
       device, alignment, storage, density, backend, attributes, time_ns, threads_used, route,
       bytes, bytes / time_ns AS gb_per_s, library, policy, cache, copy_ns / time_ns AS copy_share,
       shard AS from_shard, dimensions, flops, flops / time_ns AS gflop_per_s, peak_gflop_per_s,
       peak_gb_per_s, max(flops / peak_gflop_per_s, bytes / peak_gb_per_s) / time_ns AS roof_share,
       time_ns AS median_ns, spread AS spread_ns{axes}
FROM result {runs} JOIN bench_case ON bench_case.id = case_id WHERE time_ns IS NOT NULL)sql"},
    // A run reports what it has measured, and the findings that it carries. This view and the next
    // are the only places that join the two.
    {"reported_result", R"sql(
SELECT own.run_id, own.case_id, coalesce(red.verdict, own.verdict) AS verdict,
       coalesce(red.evidence, own.evidence) AS evidence,
       coalesce(own.gap, iif(red.verdict IS NULL, NULL,
                             iif(own.verdict = 'skipped', 'skip', 'noise'))) AS gap,
       own.note, coalesce(red.ratio, own.ratio) AS ratio,
       coalesce(red.ratio_low, own.ratio_low) AS ratio_low,
       coalesce(red.ratio_high, own.ratio_high) AS ratio_high, own.baseline_id, own.threshold,
       own.time_ns, own.value, own.spread, own.baseline_value, own.baseline_run
FROM result own LEFT JOIN finding ON (finding.case_id, finding.run_id, kind, state) =
                                     (own.case_id, own.run_id, 'slower', 'carried')
LEFT JOIN result red ON (red.run_id, red.case_id) = (measured_id, own.case_id)
UNION ALL
SELECT own.run_id, own.case_id, coalesce(red.verdict, 'inconclusive'), coalesce(red.evidence, 'none'),
       'budget', 'the budget left it out', red.ratio, red.ratio_low, red.ratio_high, own.baseline_id,
       own.threshold, NULL, NULL, NULL, NULL, red.baseline_run
FROM pending own LEFT JOIN finding ON (finding.case_id, finding.run_id, kind, state) =
                                     (own.case_id, own.run_id, 'slower', 'carried')
LEFT JOIN result red ON (red.run_id, red.case_id) = (measured_id, own.case_id)
WHERE EXISTS (SELECT 1 FROM finding WHERE (case_id, run_id, state) =
                                          (own.case_id, own.run_id, 'carried')))sql"},
    {"reported_decision", R"sql(
SELECT run_id, case_id, always_ns, auto_ns, never_ns, threads_used, regret, regret_low, regret_high,
       verdict, success, note, shared, run_id AS measured_id
FROM decision own WHERE NOT EXISTS (SELECT 1 FROM finding WHERE (case_id, run_id, kind, state) =
                                    (own.case_id, own.run_id, 'wrong', 'carried'))
UNION ALL
SELECT finding.run_id, finding.case_id, always_ns, auto_ns, never_ns, threads_used, regret, regret_low,
       regret_high, verdict, NULL, 'it was wrong before, and has not been measured as fixed', NULL,
       measured_id
FROM finding JOIN decision ON (decision.run_id, decision.case_id) = (measured_id, finding.case_id)
WHERE kind = 'wrong' AND state = 'carried')sql"},
    {"verdicts", R"sql(
SELECT run, name AS case_name, own.verdict, evidence, ratio, ratio_low, ratio_high, time_ns,
       build.hash AS baseline_hash, note, op, pass, dtype, shape, elements, mode, bench_case.library,
       {coverage} AS coverage,
       gap, coalesce(metric, 'time') AS metric, coalesce(time_ns, value) AS value, unit,
       dimensions, spread, baseline_value, {baseline_commit} AS baseline_commit{axes}
FROM reported_result own {runs} JOIN bench_case ON bench_case.id = case_id
LEFT JOIN build ON build.id = baseline_id)sql"},
    {"omp_decisions", R"sql(
SELECT run, name AS case_name, op, pass, dtype, shape, elements, always_ns, auto_ns,
       never_ns, threads_used, regret, regret_low, regret_high, verdict, success, note, library,
       policy, cache, threads, shared, dimensions{axes}
FROM reported_decision {runs} JOIN bench_case ON bench_case.id = case_id)sql"},
    {"regions", R"sql(
SELECT run, name AS case_name, module, module_offset, function, file, line, calls,
       region.threads_used, nullif(region.auto_ns, 0) AS auto_ns, region.never_ns, region.always_ns,
       ratio, ratio_low, ratio_high, lost_ns, region.verdict, region.note, advice, library
FROM reported_decision own {runs} JOIN bench_case ON bench_case.id = own.case_id
JOIN region ON (region.run_id, region.case_id) = (measured_id, own.case_id))sql"},
    // A finding that was closed on several branches shows the first of those.
    {"findings", R"sql(
SELECT name AS case_name, library, opening.kind AS verdict, opener.number AS opened_run,
       opener.git_commit AS opened_commit, opener.git_branch AS opened_branch,
       closer.number AS closed_run, closer.git_commit AS closed_commit, closed_by
FROM finding opening JOIN bench_case ON bench_case.id = opening.case_id
JOIN run opener ON opener.id = opening.run_id
LEFT JOIN (
  SELECT case_id, kind, opened_id, min(run_id) AS run_id,
         iif(state = 'mended', 'mended', 'accepted') AS closed_by
  FROM finding WHERE state = 'mended' OR EXISTS (
    SELECT 1 FROM acceptance WHERE (case_id, run_id, verdict = 'wrong') =
                                   (finding.case_id, finding.run_id, kind = 'wrong'))
  GROUP BY case_id, kind, opened_id) closing USING (case_id, kind, opened_id)
LEFT JOIN run closer ON closer.id = closing.run_id
WHERE opening.run_id = opening.opened_id)sql"},
    {"diagnoses", R"sql(
SELECT run, name AS case_name, position, section, text, library
FROM diagnosis {runs} JOIN bench_case ON bench_case.id = case_id WHERE section != 'frame')sql"},
    {"renames", R"sql(
SELECT former.name AS former_name, own.name AS case_name, own.library, number AS run
FROM rename JOIN bench_case former ON former.id = former_id JOIN bench_case own ON own.id = case_id
LEFT JOIN run ON run.id = run_id)sql"},
    {"samples", R"sql(
SELECT run, case_name, process, round, iterations, iif(metric = 'time', value, NULL) AS time_ns,
       iif(metric = 'time', baseline, NULL) AS baseline_ns, distrust, metric, unit, value, baseline,
       library
FROM (SELECT run, name AS case_name, process, slice.key AS round, iterations, distrust, library,
        coalesce(metric, 'time') AS metric, unit, 1.0 * slice.value / iterations AS value,
        1.0 * json_extract(baseline_slices, '$[' || slice.key || ']') / iterations AS baseline
      FROM trial {runs} JOIN bench_case ON bench_case.id = case_id, json_each(slices) AS slice))sql"},
    {"dependencies",
     "SELECT run, name, path, hash, library FROM dependency JOIN subjects ON part = run_id"},
    {"inputs", R"sql(
SELECT run, name AS case_name, path, kind, hash, library
FROM result {runs} JOIN bench_case ON bench_case.id = case_id JOIN input ON list = inputs)sql"},
    {"acceptances", R"sql(
SELECT run, name AS case_name, verdict, who, at, reason, pattern, bench_case.library,
       git_commit AS trailer_commit
FROM acceptance {runs} JOIN waiver ON waiver.id = waiver_id
JOIN bench_case ON bench_case.id = case_id)sql"},
    {"mutes", "SELECT pattern, until, who, at, reason, library FROM waiver WHERE action = 'mute'"},
    {"unmeasured", R"sql(
SELECT run, name AS case_name, library, baseline_id NOT NULL AS has_baseline
FROM pending own {runs} JOIN bench_case ON id = case_id
WHERE NOT EXISTS (SELECT 1 FROM finding WHERE (case_id, run_id, state) =
                                              (own.case_id, own.run_id, 'carried')))sql"},
    {"left_out", R"sql(
SELECT run, case_name, {coverage} AS coverage, library
FROM (SELECT *, 'skipped' AS verdict, iif(has_baseline, 'budget', NULL) AS gap FROM unmeasured)
JOIN subjects USING (run, library) WHERE finished NOT NULL)sql"},
    {"shards", R"sql(
SELECT subjects.run, shard.number AS shard, shard.started, shard.finished, shard.seconds,
       kind AS machine, hash AS library_hash, shard.planned_cases, shard.gpu_problem, shard.uuid,
       subjects.library
FROM shard JOIN subjects ON part = run_id JOIN machine ON machine.id = machine_id
JOIN build ON build.id = build_id)sql"},
    {"counters", R"sql(
SELECT run, bench_case.name AS case_name, counter.name AS counter, value, library
FROM counter {runs} JOIN bench_case ON bench_case.id = case_id)sql"},
});

// Returns SQL that gives the judge's coverage for the columns `verdict` and `gap`.
std::string coverage_in_sql() {
  std::string sql = "CASE coalesce(gap, '')";
  for (const std::string_view gap : names_of(Gap())) {
    const auto coverage = [&](std::string_view verdict) {
      return name_of(coverage_of(from_name<Verdict>(verdict), from_name<Gap>(gap)));
    };
    sql += fmt::format(" WHEN '{}' THEN CASE verdict", gap);
    for (const std::string_view verdict : names_of(Verdict())) {
      if (coverage(verdict) != coverage("same"))
        sql += fmt::format(" WHEN '{}' THEN '{}'", verdict, coverage(verdict));
    }
    sql += fmt::format(" ELSE '{}' END", coverage("same"));
  }
  return sql + " END";
}

}  // namespace

void create_views(Database& database) {
  const std::string coverage = coverage_in_sql();
  const std::string axes = fmt::to_string(fmt::join(with_later_axes({""}), ", "));
  for (const auto& [name, select] : kViews) {
    database.script(fmt::format(
        "DROP VIEW IF EXISTS {0}; CREATE VIEW {0} AS {1}", name,
        fmt::format(fmt::runtime(select), fmt::arg("axes", axes), fmt::arg("runs", kRuns),
                    fmt::arg("coverage", coverage), fmt::arg("baseline_commit", kBaselineCommit))));
  }
}

}  // namespace opbench::results

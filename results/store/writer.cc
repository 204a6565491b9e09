#include "results/store/writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "results/store/baselines.h"
#include "results/store/builds.h"
#include "results/store/open_findings.h"
#include "results/store/rows.h"
#include "results/uuid.h"

namespace opbench::results {
namespace {

template <class T>
std::optional<T> when(bool condition, T value) {
  return condition ? std::optional(value) : std::nullopt;
}

}  // namespace

RunWriter::RunWriter(Database& database, const RunInfo& info, bool is_resumed)
    : database_(database),
      library_(info.build.library),
      is_gated_(info.command == "run"),
      run_id_(info.number) {
  database.transaction([&] {
    machine_id_ = store_machine(database, info.machine);
    build_id_ = store_build(database, info.build);
    if (!is_resumed) insert_run(info);
  });
}

void RunWriter::insert_run(const RunInfo& info) {
  database_.run(
      "INSERT INTO run (uuid, started, command, suite, label, git_commit, git_dirty, machine_id,"
      " build_id, library_path, isa, openmp_settings, threshold, omp_tolerance, planned_cases,"
      " version, gpu_problem, plan, shard, shards)"
      " VALUES (?, strftime('%Y-%m-%dT%H:%M:%SZ'), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
      " nullif(?, 0), nullif(?, 0))",
      random_uuid(), info.command, info.suite, or_null(info.label), or_null(info.git_commit),
      when(!info.git_commit.empty(), info.git_dirty), machine_id_, build_id_,
      or_null(info.library_path), info.isa, info.openmp_settings, info.limits.threshold,
      info.limits.omp_tolerance, info.planned_cases, info.version, or_null(info.gpu_problem),
      or_null(info.plan), info.shard.number, info.shard.count);
  run_id_ = database_.value<std::int64_t>("SELECT last_insert_rowid()").value();
  if (info.compared) {
    database_.run("UPDATE run SET compared_base = ?, compared_candidate = ? WHERE id = ?",
                  info.compared->base, info.compared->candidate, run_id_);
  }
  for (int position = 0; const auto& [name, path, hash] : info.dependencies) {
    database_.run("INSERT INTO dependency VALUES (?, ?, ?, ?, ?)", run_id_, position++, name, path,
                  hash);
  }
}

void RunWriter::plan(std::span<const Planned> cases) {
  database_.transaction([&] {
    for (int position = 0; const auto& [axes, threshold] : cases) {
      database_.run("INSERT INTO agenda VALUES (?, ?, ?, ?, NULL)", run_id_,
                    case_id(case_name(axes), axes), position++, threshold);
    }
  });
}

void RunWriter::write(std::span<const CaseResult> cases, std::span<const Decision> decisions) {
  database_.transaction([&] {
    for (const CaseResult& result : cases) write_case(result);
    for (const Decision& d : decisions) {
      database_.run(
          "INSERT OR REPLACE INTO decision VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", run_id_,
          case_id(d.name, d.axes), d.always_ns, d.auto_ns, d.never_ns, d.threads_used,
          d.regret.estimate, d.regret.low, d.regret.high, d.verdict, d.success, or_null(d.note),
          when(d.waiver && d.waiver->kind == Waiver::Kind::kShared, true));
    }
  });
}

void RunWriter::note_seconds(double seconds) {
  database_.run("UPDATE run SET seconds = ? WHERE id = ?", seconds, run_id_);
}

void RunWriter::finish(double seconds) {
  database_.transaction([&] {
    if (is_gated_) carry_findings(database_, run_id_);
    store_gauge(database_, run_id_);
    note_seconds(seconds);
    database_.run("UPDATE run SET finished = strftime('%Y-%m-%dT%H:%M:%SZ') WHERE id = ?", run_id_);
  });
}

std::int64_t RunWriter::case_id(const std::string& name, const Axes& axes) {
  std::vector<std::string> attributes;
  for (const auto& [key, value] : axes.attributes)
    attributes.push_back(fmt::format("{}={}", key, value));
  database_.run(
      "INSERT OR IGNORE INTO bench_case VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
      "?, ?, ?)",
      library_, name, axes.op, axes.pass, axes.dtype, axes.shape, axes.elements, axes.mode,
      axes.threads, axes.request, axes.device, axes.alignment, axes.storage,
      when(axes.storage != "dense", axes.density), axes.backend,
      or_null(fmt::to_string(fmt::join(attributes, "/"))), axes.policy, axes.cache);
  return database_
      .value<std::int64_t>("SELECT id FROM bench_case WHERE name = ? AND library = ?", name,
                           library_)
      .value();
}

void RunWriter::write_case(const CaseResult& result) {
  const std::int64_t id = case_id(result.name, result.axes);
  const bool timed = result.time_ns.has_value();
  const bool compared = result.ratio.has_value();
  const Interval ratio = result.ratio.value_or(Interval{});
  const auto baseline =
      database_.value<std::int64_t>("SELECT id FROM build WHERE hash = ?", result.baseline);
  database_.run("DELETE FROM result WHERE run_id = ? AND case_id = ?", run_id_, id);
  database_.run("INSERT INTO result VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?)",
                run_id_, id, result.verdict, result.evidence, or_null(result.note), result.time_ns,
                when(timed, result.threads_used), or_null(result.route), when(timed, result.bytes),
                when(compared, ratio.estimate), when(compared, ratio.low),
                when(compared, ratio.high), baseline, result.threshold, result.copy_ns,
                or_null(name_of(result.gap)));
  store_trials(database_, run_id_, id, result);
  if (result.is_provisional) return;
  database_.run("DELETE FROM agenda WHERE run_id = ? AND case_id = ?", run_id_, id);
  if (!is_gated_) return;
  move_baseline(database_,
                {id, machine_id_, build_id_, run_id_, std::string(name_of(result.verdict)),
                 reach_when_measured(result), baseline.value_or(0)});
}

}  // namespace opbench::results

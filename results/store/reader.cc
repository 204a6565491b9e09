#include "results/store/reader.h"

#include <sstream>

#include <fmt/format.h>

#include "results/error.h"

namespace opbench::results {
namespace {

constexpr std::string_view kCaseColumns =
    "name, op, pass, dtype, shape, elements, mode, threads, request, device, alignment, storage,"
    " density, backend, attributes";

void read_case(Rows& rows, std::string& name, Axes& axes) {
  rows.read(name, axes.op, axes.pass, axes.dtype, axes.shape, axes.elements, axes.mode,
            axes.threads, axes.request, axes.device, axes.alignment, axes.storage, axes.density,
            axes.backend);
  std::istringstream attributes(rows.get<std::string>());
  for (std::string key; std::getline(attributes, key, '=');) {
    std::getline(attributes, axes.attributes[key], '/');
  }
}

std::vector<CaseResult> read_cases(Database& database, std::int64_t run) {
  std::vector<CaseResult> cases;
  Rows rows = database.query(
      fmt::format("SELECT {}, verdict, evidence, note, time_ns, threads_used, route, bytes, hash,"
                  " ratio, ratio_low, ratio_high FROM result"
                  " JOIN bench_case ON bench_case.id = case_id"
                  " LEFT JOIN build ON build.id = baseline_id WHERE run_id = ? ORDER BY case_id",
                  kCaseColumns),
      run);
  while (rows.next()) {
    CaseResult& result = cases.emplace_back();
    read_case(rows, result.name, result.axes);
    rows.read(result.verdict, result.evidence, result.note, result.time_ns, result.threads_used,
              result.route, result.bytes, result.baseline);
    if (const auto ratio = rows.get<std::optional<double>>()) {
      result.ratio = Interval{*ratio, rows.get<double>(), rows.get<double>()};
    }
  }
  return cases;
}

std::vector<Decision> read_decisions(Database& database, std::int64_t run) {
  std::vector<Decision> decisions;
  Rows rows = database.query(
      fmt::format("SELECT {}, always_ns, auto_ns, never_ns, threads_used, regret, regret_low,"
                  " regret_high, verdict, success, note FROM decision"
                  " JOIN bench_case ON bench_case.id = case_id WHERE run_id = ? ORDER BY case_id",
                  kCaseColumns),
      run);
  while (rows.next()) {
    Decision& d = decisions.emplace_back();
    read_case(rows, d.name, d.axes);
    rows.read(d.always_ns, d.auto_ns, d.never_ns, d.threads_used, d.regret.estimate, d.regret.low,
              d.regret.high, d.verdict, d.success, d.note);
  }
  return decisions;
}

}  // namespace

RunInfo read_run_info(Database& database, std::optional<std::int64_t> number) {
  Rows rows = database.query(
      "SELECT run, uuid, started, finished, seconds, command, suite, label, git_commit, git_dirty,"
      " processor, caches, cores, gpu, library, library_hash, compiler, flags, openmp_runtime,"
      " library_path, isa, openmp_settings, threshold, omp_tolerance, planned_cases, version"
      " FROM runs WHERE run = coalesce(?, (SELECT max(run) FROM runs))",
      number);
  if (!rows.next()) {
    const std::string file = database.file().string();
    throw InputError(number
                         ? fmt::format("{} has no run {}; `opbench runs` lists them", file, *number)
                         : fmt::format("{} has no runs yet; `opbench run` makes one", file));
  }
  RunInfo info;
  rows.read(info.number, info.uuid, info.started, info.finished, info.seconds, info.command,
            info.suite, info.label, info.git_commit, info.git_dirty, info.machine.processor,
            info.machine.caches, info.machine.cores, info.machine.gpu, info.build.library,
            info.build.hash, info.build.compiler, info.build.flags, info.build.openmp_runtime,
            info.library_path, info.isa, info.openmp_settings, info.limits.threshold,
            info.limits.omp_tolerance, info.planned_cases, info.version);
  return info;
}

Run read_run(Database& database, std::optional<std::int64_t> number) {
  // The run comes first: if it says finished, its cases are final.
  const RunInfo info = read_run_info(database, number);
  return {info, read_cases(database, info.number), read_decisions(database, info.number)};
}

std::vector<RunOverview> read_overviews(Database& database, std::optional<std::int64_t> limit) {
  std::vector<RunOverview> overviews;
  Rows runs =
      database.query("SELECT id FROM (SELECT id FROM run ORDER BY id DESC LIMIT ?) ORDER BY id",
                     limit.value_or(-1));
  while (runs.next()) {
    const auto run = runs.get<std::int64_t>();
    auto& [info, summary] = overviews.emplace_back(RunOverview{read_run_info(database, run), {}});
    Rows counts = database.query(
        "SELECT verdict, count(*) FROM result WHERE run_id = ? GROUP BY verdict", run);
    while (counts.next()) counts.read(summary.verdicts[counts.get<Verdict>()]);
    summary.wrong_decisions =
        database
            .value<std::int64_t>(
                "SELECT count(*) FROM decision WHERE run_id = ? AND verdict = 'wrong'", run)
            .value();
    summary.status = status_of(info, summary);
  }
  return overviews;
}

std::map<std::string, Baseline> read_baselines(Database& database, const std::string& library,
                                               const Machine& machine) {
  std::map<std::string, Baseline> baselines;
  Rows rows = database.query(
      fmt::format("SELECT {}, build.library, hash, compiler, flags, openmp_runtime FROM baseline"
                  " JOIN bench_case ON bench_case.id = case_id JOIN build ON build.id = build_id"
                  " LEFT JOIN machine ON machine.id = machine_id"
                  " WHERE bench_case.library = ? AND (machine_id IS NULL OR kind = ?)"
                  " ORDER BY baseline.id",
                  kCaseColumns),
      library, machine.kind());
  while (rows.next()) {
    std::string name;
    Baseline baseline;
    read_case(rows, name, baseline.axes);
    Build& build = baseline.build;
    rows.read(build.library, build.hash, build.compiler, build.flags, build.openmp_runtime);
    baselines.insert_or_assign(name, std::move(baseline));
  }
  return baselines;
}

}  // namespace opbench::results

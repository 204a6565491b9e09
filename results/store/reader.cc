#include "results/store/reader.h"

#include <fmt/ranges.h>

#include "results/error.h"
#include "results/store/cases.h"
#include "results/store/imports.h"
#include "results/store/regions.h"
#include "results/store/schema.h"

namespace opbench::results {
namespace {

constexpr std::string_view kWaivable =
    "(own.verdict = 'slower' OR own.gap NOT NULL OR own.evidence = 'code')";

std::vector<CaseResult> read_results(Database& database, const RunInfo& info,
                                     std::string_view condition) {
  std::vector<CaseResult> cases;
  Rows rows = database.query(
      fmt::format(
          "SELECT {}, own.verdict, own.evidence, own.note, coalesce(own.time_ns, own.value),"
          " threads_used, route, bytes, (SELECT hash FROM build WHERE id = own.baseline_id),"
          " own.threshold, copy_ns, flops, peak_gflop_per_s, peak_gb_per_s, own.gap,"
          " own.ratio, own.ratio_low, own.ratio_high, own.baseline_value, {}"
          " FROM reported_result own JOIN bench_case ON bench_case.id = own.case_id"
          " LEFT JOIN result USING (run_id, case_id)"
          " WHERE own.run_id = ? AND {} ORDER BY own.case_id",
          case_columns(), kBaselineCommit, condition),
      info.id);
  while (rows.next()) {
    CaseResult& result = cases.emplace_back();
    read_case(rows, result.name, result.params);
    rows.read(result.verdict, result.evidence, result.note, result.value, result.threads_used,
              result.route, result.bytes, result.baseline, result.threshold, result.copy_ns,
              result.roofline.flops, result.roofline.peak_gflop_per_s,
              result.roofline.peak_gb_per_s, result.gap, result.ratio, result.baseline_value,
              result.baseline_commit);
  }
  std::map<std::string, Counters> counters;
  Rows counted =
      database.query("SELECT case_name, counter, value FROM counters WHERE run = ? AND library = ?",
                     info.number, info.build.library);
  for (std::string name, counter; counted.next(name, counter);)
    counted.read(counters[name][counter]);
  for (CaseResult& result : cases) {
    if (counters.contains(result.name)) result.counters = counters[result.name];
  }
  return cases;
}

std::vector<CaseResult> read_left_out(Database& database, const RunInfo& info) {
  std::vector<CaseResult> cases;
  Rows rows = database.query(
      fmt::format("SELECT {}, coverage FROM left_out JOIN bench_case USING (library)"
                  " JOIN pending ON run_id = ? AND case_id = id"
                  " WHERE run = ? AND library = ? AND name = case_name ORDER BY shard, position",
                  case_columns()),
      info.id, info.number, info.build.library);
  while (rows.next()) {
    CaseResult& result = cases.emplace_back();
    read_case(rows, result.name, result.params);
    result.verdict = Verdict::kSkipped;
    result.note = "the budget left it out";
    if (rows.get<Coverage>() == Coverage::kUnchecked) result.gap = Gap::kBudget;
  }
  return cases;
}

std::vector<Decision> read_decisions(Database& database, std::int64_t run,
                                     std::string_view condition) {
  std::vector<Decision> decisions;
  Rows rows = database.query(
      fmt::format("SELECT {}, always_ns, auto_ns, never_ns, threads_used, regret, regret_low,"
                  " regret_high, verdict, success, note, shared, measured_id, case_id"
                  " FROM reported_decision"
                  " JOIN bench_case ON bench_case.id = case_id"
                  " WHERE run_id = ? AND {} ORDER BY case_id",
                  case_columns(), condition),
      run);
  while (rows.next()) {
    Decision& d = decisions.emplace_back();
    read_case(rows, d.name, d.params);
    rows.read(d.always_ns, d.auto_ns, d.never_ns, d.threads_used, d.regret, d.verdict, d.success,
              d.note);
    if (rows.get<bool>()) d.waiver = Waiver{Waiver::Kind::kShared, "", ""};
    const auto measured = rows.get<std::int64_t>();
    d.regions = read_regions(database, measured, rows.get<std::int64_t>());
  }
  return decisions;
}

SubjectOptions read_options(Database& database, std::int64_t run) {
  SubjectOptions subject;
  Rows rows =
      database.query("SELECT name, value FROM run_option WHERE run_id = ? ORDER BY position", run);
  for (std::string name, value; rows.next(name, value);) {
    if (name == "program") subject.option = name;
    if (name == "name") subject.name = value;
    if (name == "python") subject.python = value;
    if (name == "directory") subject.directory = value;
    if (name == "build") subject.build = value;
    if (name == "as") subject.kind = value;
    if (name == "prepare") subject.prepare = value;
    if (name == "input") subject.input = value;
    if (name == "project") subject.is_of_project = true;
    if (name == "omp-audit") subject.omp_audit = true;
    if (name == "with") subject.with.push_back(value);
    if (name == "--") subject.arguments.push_back(value);
  }
  return subject;
}

}  // namespace

std::vector<std::int64_t> find_parts(Database& database, std::optional<std::int64_t> number) {
  auto parts = database.column<std::int64_t>(
      "SELECT id FROM run WHERE number ="
      " coalesce(?, (SELECT number FROM run ORDER BY started DESC, id DESC)) ORDER BY id",
      number);
  if (!parts.empty()) return parts;
  const std::string file = database.file().string();
  throw InputError(number
                       ? fmt::format("{} has no run {}; `opbench runs` lists them", file, *number)
                       : fmt::format("{} has no runs yet; `opbench run` makes one", file));
}

std::int64_t find_part(Database& database, std::optional<std::int64_t> number,
                       const std::string& library) {
  const std::vector<std::int64_t> parts = find_parts(database, number);
  Values names;
  for (const std::int64_t part : parts) {
    names.push_back(read_run_info(database, part).build.library);
    if (parts.size() == 1 || names.back() == library) return part;
  }
  throw InputError(fmt::format("run {} has several subjects; choose one of {} with --name",
                               number_of(database, parts[0]), fmt::join(names, ", ")));
}

std::int64_t number_of(Database& database, std::int64_t run) {
  return database.value<std::int64_t>("SELECT number FROM run WHERE id = ?", run).value_or(0);
}

RunInfo read_run_info(Database& database, std::int64_t run) {
  Rows rows = database.query(
      "SELECT run, uuid, started, finished, seconds, command, suite, label, git_commit, git_dirty,"
      " processor, caches, cores, gpu, library, library_hash, compiler, flags, openmp_runtime,"
      " library_path, isa, openmp_settings, threshold, omp_tolerance, planned_cases, version,"
      " gpu_problem, machine, git_branch FROM subjects WHERE part = ?",
      run);
  RunInfo info;
  info.id = run;
  rows.next(info.number, info.uuid, info.started, info.finished, info.seconds, info.command,
            info.suite, info.label, info.git_commit, info.git_dirty, info.machine.processor,
            info.machine.caches, info.machine.cores, info.machine.gpu, info.build.library,
            info.build.hash, info.build.compiler, info.build.flags, info.build.openmp_runtime,
            info.library_path, info.isa, info.openmp_settings, info.limits.threshold,
            info.limits.omp_tolerance, info.planned_cases, info.version, info.gpu_problem,
            info.machine.name, info.git_branch);
  info.dependencies = read_dependencies(database, info.id);
  info.subject = read_options(database, info.id);
  Compared sides;
  database
      .query(
          "SELECT plan, shard, shards, compared_base, compared_candidate, timing, account,"
          " yardstick_ns FROM run WHERE id = ?",
          info.id)
      .next(info.plan, info.shard.number, info.shard.count, sides.base, sides.candidate,
            info.timing, info.account, info.yardstick_ns);
  if (!sides.base.empty()) info.compared = sides;
  for (int shard = 1; info.shard.number == 0 && shard <= info.shard.count; ++shard) {
    if (!database.value<std::string>("SELECT finished FROM shard WHERE run_id = ? AND number = ?",
                                     info.id, shard))
      info.missing_shards.push_back(shard);
  }
  return info;
}

std::vector<Decision> read_audited_decisions(Database& database, std::int64_t run) {
  return read_decisions(database, run,
                        "measured_id = run_id AND case_id IN"
                        " (SELECT case_id FROM region WHERE run_id = ?1)");
}

Run read_stored_run(Database& database, std::int64_t id, std::map<Verdict, std::int64_t>* rest) {
  // The run comes first: if it says finished, its cases are final.
  const RunInfo info = read_run_info(database, id);
  Run run{info, read_results(database, info, rest != nullptr ? kWaivable : "TRUE"),
          read_decisions(database, info.id, rest != nullptr ? "verdict != 'right'" : "TRUE"),
          read_shift(database, info.id), read_left_out(database, info)};
  Rows rows = database.query(fmt::format("SELECT verdict, count(*) FROM reported_result own WHERE "
                                         "run_id = ? AND NOT {} GROUP BY 1",
                                         kWaivable),
                             info.id);
  for (Verdict verdict{}; rest != nullptr && rows.next(verdict);)
    (*rest)[verdict] += rows.get<std::int64_t>();
  return run;
}

std::vector<RunHeading> read_headings(Database& database) {
  std::vector<RunHeading> runs;
  Rows rows = database.query(
      "SELECT part, run, command, library, machine, julianday(started), label, compiler,"
      " library_hash, git_commit, git_branch, (SELECT place FROM run WHERE id = part)"
      " FROM subjects ORDER BY started DESC, part DESC");
  for (RunHeading run;
       rows.next(run.id, run.number, run.command, run.library, run.machine, run.day, run.label,
                 run.compiler, run.build, run.commit, run.branch, run.place);)
    runs.push_back(run);
  return runs;
}

std::vector<RunHeading> read_project_headings(Database& database) {
  const auto ids = database.column<std::int64_t>(
      "SELECT run_id FROM run_option WHERE name = 'project' ORDER BY run_id");
  std::vector<RunHeading> runs = read_headings(database);
  std::erase_if(runs, [&](const RunHeading& run) {
    return run.command != "run" || !std::ranges::binary_search(ids, run.id);
  });
  return runs;
}

std::pair<std::int64_t, std::string> find_paired_case(Database& database, std::string pattern,
                                                      std::string library,
                                                      std::optional<std::int64_t> number) {
  take_library(database, pattern, library);
  std::set<std::string> names;
  for (const KnownCase& known : matching_cases(database, pattern, library))
    names.insert(known.name);
  const std::string& name = *names.begin();
  if (names.size() > 1) {
    throw InputError(
        fmt::format("\"{}\" matches {} cases; give one, like {}", pattern, names.size(), name));
  }
  if (number) find_parts(database, number);
  const auto run = database.value<std::int64_t>(
      "SELECT run.id FROM run CROSS JOIN bench_case JOIN result ON (run_id, case_id) ="
      " (run.id, bench_case.id) WHERE name = ?1 AND ?2 IN ('', library) AND ?3 IN (0, number)"
      " AND (baseline_id NOT NULL OR build_id IS NULL) ORDER BY started DESC, run.id DESC",
      name, library, number.value_or(0));
  if (run) return {*run, name};
  throw InputError(fmt::format(
      "{} was not compared with a baseline in {}; `opbench run` or `opbench compare` does that",
      name, number ? fmt::format("run {}", *number) : "any run"));
}

std::optional<std::int64_t> find_run_to_resume(Database& database, const std::string& library,
                                               const std::string& label, Shard shard) {
  return database.value<std::int64_t>(
      "SELECT max(run) FROM subjects WHERE command = 'run' AND (shard NOT NULL OR shards IS NULL)"
      " AND ?1 IN ('', library) AND ?2 IN ('', label) AND ?3 IN (0, shard)",
      library, label, shard.number);
}

std::vector<Planned> read_pending(Database& database, std::int64_t run) {
  std::vector<Planned> pending;
  Rows rows =
      database.query(fmt::format("SELECT {}, threshold FROM pending JOIN bench_case ON id = case_id"
                                 " WHERE run_id = ? ORDER BY shard, position",
                                 case_columns()),
                     run);
  while (rows.next()) {
    Planned& planned = pending.emplace_back();
    read_case(rows, planned.id.name, planned.id.params);
    rows.read(planned.threshold);
  }
  return pending;
}

std::optional<std::int64_t> find_labelled_run(Database& database, const std::string& label) {
  return database.value<std::int64_t>("SELECT max(number) FROM run WHERE label = ?", label);
}

std::map<std::string, std::vector<double>> read_samples(Database& database, std::int64_t run) {
  std::map<std::string, std::vector<double>> samples;
  Rows rows = database.query("SELECT case_name, value FROM samples WHERE run = ?",
                             number_of(database, run));
  for (std::string name; rows.next(name);) samples[name].push_back(rows.get<double>());
  return samples;
}

std::vector<Dependency> read_dependencies(Database& database, std::int64_t run) {
  std::vector<Dependency> dependencies;
  Rows rows = database.query(
      "SELECT name, path, hash FROM dependency WHERE run_id = ? ORDER BY position", run);
  for (Dependency one; rows.next(one.name, one.path, one.hash);) dependencies.push_back(one);
  return dependencies;
}

}  // namespace opbench::results

#include "results/store/writer.h"

#include <cmath>

#include <fmt/ranges.h>

#include "results/judge/ancestry.h"
#include "results/judge/slowdown.h"
#include "results/store/builds.h"
#include "results/store/cases.h"
#include "results/store/inputs.h"
#include "results/store/regions.h"
#include "results/uuid.h"

namespace opbench::results {
namespace {

// A run must take little space, so only the first rounds are kept. They come from one process, or
// from a few where the verdict took several.
constexpr std::size_t kKeptRounds = 6;

std::size_t processes_kept(Verdict verdict) {
  if (verdict == Verdict::kSlower || verdict == Verdict::kFaster) return 7;
  return verdict == Verdict::kInconclusive ? 2 : 1;
}

// An import's repetitions cannot be measured again, so they are all kept, as they were given.
std::optional<std::string> slices_of(const Series& series, std::int64_t iterations,
                                     bool keeps_all) {
  std::vector<double> slices;
  for (const double value : series.values) {
    const double slice = value * static_cast<double>(iterations);
    if (keeps_all || slices.size() < kKeptRounds)
      slices.push_back(keeps_all ? slice : std::round(slice));
  }
  return when(!slices.empty(), fmt::format("[{}]", fmt::join(slices, ",")));
}

void store_options(Database& database, std::int64_t run, const SubjectOptions& subject) {
  int position = 0;
  const auto add = [&](const char* name, const std::string& value) {
    database.run("INSERT INTO run_option VALUES (?, ?, ?, ?)", run, position++, name, value);
  };
  if (subject.option == "program") add("program", "");
  if (!subject.name.empty()) add("name", subject.name);
  if (!subject.python.empty()) add("python", subject.python);
  if (!subject.directory.empty()) add("directory", subject.directory);
  if (!subject.build.empty()) add("build", subject.build);
  if (!subject.kind.empty()) add("as", subject.kind);
  if (!subject.prepare.empty()) add("prepare", subject.prepare);
  if (!subject.input.empty()) add("input", subject.input);
  if (subject.is_of_project) add("project", "");
  if (subject.omp_audit) add("omp-audit", "");
  for (const std::string& file : subject.with) add("with", file);
  for (const std::string& argument : subject.arguments) add("--", argument);
}

}  // namespace

std::int64_t store_machine(Database& database, const Machine& machine) {
  const std::string kind = machine.kind();
  database.run("INSERT OR IGNORE INTO machine VALUES (NULL, ?, ?, ?, ?, ?)", kind,
               machine.processor, machine.caches, machine.cores, or_null(machine.gpu));
  return find_machine(database, machine);
}

std::int64_t find_machine(Database& database, const Machine& machine) {
  return database.value<std::int64_t>("SELECT id FROM machine WHERE kind = ?", machine.kind())
      .value_or(0);
}

std::int64_t store_run(Database& database, RunInfo info, std::int64_t sibling) {
  const bool is_own = !info.is_imported();
  if (is_own) info.uuid = random_uuid();
  const bool has_build = !info.build.hash.empty();
  // One build may run under several names, so every run has its own in `imported_library`.
  const Compared sides = info.compared.value_or(Compared{});
  database.run(
      "INSERT INTO run (uuid, started, finished, command, suite, label, git_commit, git_dirty,"
      " machine_id, build_id, imported_library, library_path, isa, openmp_settings, threshold,"
      " omp_tolerance, planned_cases, version, gpu_problem, plan, shard, shards, compared_base,"
      " compared_candidate, timing, account, yardstick_ns, git_branch, place, number)"
      " VALUES (?, coalesce(?, strftime('%Y-%m-%dT%H:%M:%SZ')), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
      " ?, ?, ?, ?, ?, ?, nullif(?, 0), nullif(?, 0), ?, ?, ?, ?, nullif(?, 0), ?, ?,"
      " coalesce((SELECT number FROM run WHERE id = ?), (SELECT max(number) + 1 FROM run), 1))",
      info.uuid, when(!is_own, info.started), or_null(is_own ? "" : info.finished), info.command,
      info.suite, or_null(info.label), or_null(info.git_commit),
      when(is_own && !info.git_commit.empty(), info.git_dirty),
      store_machine(database, info.machine), when(has_build, store_build(database, info.build)),
      info.build.library, or_null(info.library_path), when(is_own, info.isa),
      when(is_own, info.openmp_settings), info.limits.threshold, info.limits.omp_tolerance,
      info.planned_cases, info.version, or_null(info.gpu_problem), or_null(info.plan),
      info.shard.number, info.shard.count, or_null(sides.base), or_null(sides.candidate),
      info.timing, or_null(info.account), info.yardstick_ns, info.git_branch, place_of(info),
      sibling);
  const auto run = database.value<std::int64_t>("SELECT last_insert_rowid()").value();
  for (int position = 0; const Dependency& one : info.dependencies)
    database.run("INSERT INTO dependency VALUES (?, ?, ?, ?, ?)", run, position++, one.name,
                 one.path, one.hash);
  store_options(database, run, info.subject);
  return run;
}

std::int64_t store_result(Database& database, std::int64_t run, const std::string& library,
                          const CaseResult& c, bool keeps_all) {
  const std::int64_t id = store_case(database, library, {c.name, c.params});
  database.run("DELETE FROM result WHERE run_id = ? AND case_id = ?", run, id);
  database.run(
      "INSERT INTO result VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
      " (SELECT id FROM build WHERE hash = ?), ?, ?, NULL, ?, ?, nullif(?, 0), nullif(?, 0),"
      " nullif(?, 0), ?, ?, ?, NULL, NULL)",
      run, id, c.verdict, c.evidence, or_null(c.note), c.time_ns(),
      when(c.value.has_value(), c.threads_used), or_null(c.route),
      when(c.value && (c.bytes > 0 || !c.params.empty()), c.bytes), c.ratio, c.baseline,
      c.threshold, c.copy_ns, or_null(name_of(c.gap)), c.time_ns() ? std::nullopt : c.value,
      c.roofline.flops, c.roofline.peak_gflop_per_s, c.roofline.peak_gb_per_s, spread_of(c.trials),
      c.baseline_value, or_null(c.files ? store_files(database, library, *c.files) : ""));
  for (const Trial& trial :
       std::span(c.trials).first(std::min(c.trials.size(), processes_kept(c.verdict)))) {
    database.run("INSERT INTO trial VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", run, id, trial.process,
                 trial.iterations, trial.candidate.threads,
                 slices_of(trial.candidate, trial.iterations, keeps_all),
                 when(!trial.baseline.values.empty(), trial.baseline.threads),
                 slices_of(trial.baseline, trial.iterations, keeps_all), or_null(trial.distrust));
  }
  for (const auto& [name, value] : c.counters)
    database.run("INSERT INTO counter VALUES (?, ?, ?, ?)", run, id, name, value);
  return id;
}

void store_baseline_run(Database& database, std::int64_t run, std::int64_t case_id,
                        std::int64_t baseline_run) {
  database.run("UPDATE result SET baseline_run = ? WHERE run_id = ? AND case_id = ?", baseline_run,
               run, case_id);
}

void store_decision(Database& database, std::int64_t run, std::int64_t case_id, const Decision& d) {
  database.run("INSERT OR REPLACE INTO decision VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               run, case_id, d.always_ns, d.auto_ns, d.never_ns, d.threads_used,
               std::optional(d.regret), d.verdict, d.success, or_null(d.note),
               when(d.waiver && d.waiver->kind == Waiver::Kind::kShared, true));
  store_regions(database, run, case_id, d.regions);
}

void store_pending(Database& database, std::int64_t run, const std::string& library,
                   std::span<const Planned> cases) {
  for (int position = 0; const auto& [id, threshold, baseline] : cases) {
    database.run(
        "INSERT INTO pending VALUES (?, ?, ?, ?, NULL, (SELECT id FROM build WHERE hash = ?))", run,
        store_case(database, library, id), position++, threshold, baseline);
  }
}

void clear_pending(Database& database, std::int64_t run, std::int64_t case_id) {
  database.run("DELETE FROM pending WHERE run_id = ? AND case_id = ?", run, case_id);
}

void store_seconds(Database& database, std::int64_t run, double seconds) {
  database.run("UPDATE run SET seconds = ? WHERE id = ?", seconds, run);
}

void store_finish(Database& database, std::int64_t run) {
  database.run("UPDATE run SET finished = strftime('%Y-%m-%dT%H:%M:%SZ') WHERE id = ?", run);
}

// The cases are ordered by a hash, so each night picks the same ones from all over the suite.
void store_noise_sample(Database& database, std::int64_t run) {
  database.run(
      "INSERT OR REPLACE INTO noise_sample SELECT run_id, case_id, time_ns, verdict FROM result"
      " WHERE run_id = ? AND time_ns > 0 ORDER BY case_id * 2654435761 % 4294967296 LIMIT 64",
      run);
}

}  // namespace opbench::results

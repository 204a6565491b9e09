#include "harness/run/stored_run.h"

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include <fmt/format.h>

#include "harness/cases/words.h"
#include "harness/run/worker_bench.h"
#include "harness/system/git.h"
#include "harness/system/install.h"
#include "harness/system/machine.h"
#include "results/store/archive.h"
#include "results/store/reader.h"
#include "results/store/schema.h"
#include "results/store/writer.h"

namespace opbench::harness {
namespace {

using results::Build;
using Baselines = std::map<std::string, results::Baseline>;

results::RunInfo describe_run(const RunRequest& request, const Workload& workload,
                              const std::string& hash) {
  const Description& library = workload.library;
  const Revision revision = revision_of(request.target.library);
  results::RunInfo info;
  info.suite = request.target.suite.name;
  info.label = request.label;
  info.git_commit = revision.commit;
  info.git_dirty = revision.dirty;
  info.machine = this_machine();
  info.build = {library.name, hash, library.compiler, library.flags, library.openmp_runtime};
  if (request.target.library != builtin_library()) info.library_path = request.target.library;
  info.isa = library.isa;
  info.openmp_settings =
      trim(fmt::format("max_threads={} {}", library.openmp_threads, openmp_environment()));
  info.limits = request.limits;
  for (const Group& group : workload.groups) info.planned_cases += std::ssize(group.modes);
  info.version = OPBENCH_VERSION;
  return info;
}

Pairing pair_with(const Build& baseline, const Build& candidate, const results::Archive& archive) {
  if (const std::string problem = archive.problem(baseline.hash); !problem.empty()) {
    return {.hash = baseline.hash,
            .problem = fmt::format("baseline {:.8} {}", baseline.hash, problem)};
  }
  return {.hash = baseline.hash,
          .path = archive.path(baseline.hash),
          .identical = baseline.hash == candidate.hash,
          .apart = !baseline.openmp_runtime.empty() && !candidate.openmp_runtime.empty() &&
                   baseline.openmp_runtime != candidate.openmp_runtime};
}

// The cases with a baseline that the suite asks for and the library no longer has.
std::vector<results::CaseResult> find_missing(const Baselines& baselines, const Target& target,
                                              const Workload& workload) {
  std::set<std::string> present;
  for (const Axes& axes : cases_of(workload.groups)) present.insert(case_name(axes));
  std::vector<results::CaseResult> missing;
  for (const auto& [name, baseline] : baselines) {
    if (present.contains(name) || !would_select(target.suite, target.selectors, baseline.axes))
      continue;
    missing.push_back({.name = name,
                       .axes = baseline.axes,
                       .verdict = results::Verdict::kMissing,
                       .note = "the library no longer has it",
                       .baseline = baseline.build.hash});
  }
  return missing;
}

// Gathers verdicts, and stores them about once a second. That happens between jobs, so it disturbs
// no measurement.
class Recorder {
 public:
  Recorder(results::RunWriter& writer, Bench& bench) : writer_(writer), bench_(bench) {}

  void add(const GroupVerdicts& verdicts) {
    // A group's later verdicts must replace its earlier ones whole, decision included.
    const bool again =
        std::ranges::count(cases_, verdicts.cases[0].name, &results::CaseResult::name) > 0;
    if (again) flush();
    cases_.insert(cases_.end(), verdicts.cases.begin(), verdicts.cases.end());
    if (verdicts.decision) decisions_.push_back(*verdicts.decision);
    if (bench_.seconds() - flushed_at_ > 1) flush();
  }

  void flush() {
    writer_.write(cases_, decisions_);
    cases_.clear();
    decisions_.clear();
    flushed_at_ = bench_.seconds();
  }

 private:
  results::RunWriter& writer_;
  Bench& bench_;
  std::vector<results::CaseResult> cases_;
  std::vector<results::Decision> decisions_;
  double flushed_at_ = 0;
};

}  // namespace

results::Run make_run(const RunRequest& request) {
  const double started_ns = steady_ns();
  results::check_database(request.database);
  const Workload workload =
      plan_workload(request.target, request.workers, available_memory_bytes());

  results::Database database = open_database(request.database, results::Database::Access::kWrite);
  const results::Archive archive(request.database);
  const results::RunInfo info =
      describe_run(request, workload, archive.add(request.target.library));
  const Baselines baselines = read_baselines(database, info.build.library, info.machine);
  results::RunWriter writer(database, info);

  // The archived copy is what runs, so that a rebuild during the run changes nothing.
  WorkerBench bench(archive.path(info.build.hash), request.workers);
  Recorder recorder(writer, bench);
  std::map<std::string, Pairing> pairings;
  const auto pairing_of = [&](const Axes& axes) {
    const auto found = baselines.find(case_name(axes));
    if (found == baselines.end()) return Pairing{};
    const Build& build = found->second.build;
    if (!pairings.contains(build.hash))
      pairings[build.hash] = pair_with(build, info.build, archive);
    return pairings[build.hash];
  };
  conduct({.limits = request.limits,
           .seed = std::random_device()(),
           .pairing_of = pairing_of,
           .report = [&](const GroupVerdicts& verdicts) { recorder.add(verdicts); },
           .progress = request.progress},
          workload.groups, bench);
  recorder.flush();
  writer.write(find_missing(baselines, request.target, workload), {});
  writer.finish((steady_ns() - started_ns) / 1e9);
  return read_run(database, writer.number());
}

}  // namespace opbench::harness

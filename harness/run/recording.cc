#include "harness/run/recording.h"

#include <algorithm>
#include <random>
#include <set>

#include <fmt/format.h>

#include "harness/cases/words.h"
#include "harness/run/worker_bench.h"
#include "harness/system/git.h"
#include "harness/system/install.h"
#include "harness/system/machine.h"
#include "results/store/reader.h"
#include "results/store/writer.h"

namespace opbench::harness {
namespace {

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

// Selectors may leave a pattern without cases; without them, it is misspelt.
void warn_of_idle_thresholds(const RunRequest& request, const std::vector<Axes>& cases) {
  if (!request.target.selectors.empty()) return;
  const Suite& suite = request.target.suite;
  for (const auto& entry : suite.thresholds) {
    const auto is_matched = [&](const Axes& axes) { return matches(entry.first, case_name(axes)); };
    if (std::ranges::any_of(cases, is_matched)) continue;
    request.warn(
        fmt::format("{}: the threshold for \"{}\" matches no case; a pattern is a whole name or a "
                    "glob, like \"relu/*\"",
                    suite.name, entry.first));
  }
}

}  // namespace

results::RunInfo describe_run(const RunRequest& request, const Contender& candidate,
                              const std::filesystem::path& library,
                              const std::vector<Group>& groups) {
  const Revision revision = revision_of(library);
  results::RunInfo info;
  info.suite = request.target.suite.name;
  info.label = request.label;
  info.git_commit = revision.commit;
  info.git_dirty = revision.dirty;
  info.machine = this_machine();
  if (request.require_gpu || has_gpu_cases(groups)) {
    const GpuReport gpu = find_gpu(candidate.file, groups, request.workers);
    // The system lists no GPU in some containers, and its first need not be the visible one.
    if (!gpu.name.empty()) info.machine.gpu = gpu.name;
    if (request.require_gpu) info.gpu_problem = gpu.problem;
  }
  info.build = candidate.build;
  if (library != builtin_library()) info.library_path = library;
  info.isa = candidate.description.isa;
  info.openmp_settings = trim(
      fmt::format("max_threads={} {}", candidate.description.openmp_threads, openmp_environment()));
  info.limits = request.limits;
  info.version = OPBENCH_VERSION;
  info.dependencies = candidate.dependencies;
  return info;
}

results::Run record_run(results::Database& database, const RunRequest& request, RunPlan plan) {
  const double started_ns = steady_ns();
  const std::vector<Axes> cases = cases_of(plan.groups);
  warn_of_idle_thresholds(request, cases);
  plan.info.planned_cases = std::ssize(cases);
  results::RunWriter writer(database, plan.info);
  WorkerBench bench(plan.library, request.workers);
  Recorder recorder(writer, bench);
  std::set<std::string> blind_spots;
  const auto pairing_of = [&](const Axes& axes) {
    Pairing pairing = plan.pairing_of(axes);
    pairing.threshold = request.target.suite.threshold_for(case_name(axes));
    if (!pairing.hash.empty() && !pairing.blind_spot.empty() &&
        blind_spots.insert(pairing.blind_spot).second) {
      request.warn(pairing.blind_spot + "; history stands in, which finds only gross changes");
    }
    return pairing;
  };
  conduct({.limits = request.limits,
           .seed = std::random_device()(),
           .pairing_of = pairing_of,
           .report = [&](const GroupVerdicts& verdicts) { recorder.add(verdicts); },
           .progress = request.progress},
          plan.groups, bench);
  recorder.flush();
  writer.write(plan.unmeasured, {});
  writer.finish((steady_ns() - started_ns) / 1e9);
  return read_run(database, writer.number());
}

}  // namespace opbench::harness

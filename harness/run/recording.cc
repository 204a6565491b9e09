#include "harness/run/recording.h"

#include <algorithm>
#include <random>
#include <set>

#include <fmt/format.h>

#include "harness/cases/words.h"
#include "harness/system/git.h"
#include "harness/system/install.h"
#include "harness/system/machine.h"
#include "results/store/archive.h"
#include "results/store/reader.h"
#include "results/store/writer.h"

namespace opbench::harness {
namespace {

std::optional<double> threshold_in(const RunPlan& plan, const Axes& axes) {
  const auto found = plan.thresholds.find(case_name(axes));
  return found == plan.thresholds.end() ? std::nullopt : std::optional(found->second);
}

// Stores a run: its plan at once, and then its verdicts about once a second.
class Recorder {
 public:
  Recorder(Ledger& ledger, const RunPlan& plan)
      : ledger_(ledger), started_at_(now() - plan.info.seconds) {
    std::vector<results::Planned> agenda;
    for (const Axes& axes : cases_of(plan.groups))
      agenda.push_back({axes, threshold_in(plan, axes)});
    ledger.store([&] {
      writer_.emplace(ledger.database(), plan.info, plan.is_resumed);
      if (!plan.is_resumed) writer_->plan(agenda);
      writer_->write(plan.unmeasured, {});
    });
  }

  std::int64_t number() const { return writer_->number(); }
  void add(const GroupVerdicts& verdicts) { waiting_.push_back(verdicts); }

  // If someone is reading, they wait for the next time.
  void flush(double after_seconds) {
    if (waiting_.empty() || now() - flushed_at_ < after_seconds) return;
    if (ledger_.try_to_store([&] { write(); })) waiting_.clear();
    flushed_at_ = now();
  }

  void finish() {
    ledger_.store([&] {
      write();
      writer_->finish(now() - started_at_);
    });
  }

 private:
  static double now() { return steady_ns() / 1e9; }

  void write() {
    for (const auto& [cases, decision, pending] : waiting_)
      writer_->write(cases,
                     decision ? std::span(&*decision, 1) : std::span<const results::Decision>());
    writer_->note_seconds(now() - started_at_);
  }

  Ledger& ledger_;
  std::optional<results::RunWriter> writer_;
  std::vector<GroupVerdicts> waiting_;
  double started_at_;
  double flushed_at_ = 0;
};

// Selectors may leave a pattern without cases; without them, it is misspelt.
void warn_of_idle_thresholds(const RunRequest& request, const std::vector<Axes>& cases) {
  if (!request.target.selectors.empty()) return;
  const Suite& suite = request.target.suite;
  for (const auto& entry : suite.thresholds) {
    const auto is_matched = [&](const Axes& axes) { return matches(entry.first, case_name(axes)); };
    if (std::ranges::any_of(cases, is_matched)) continue;
    request.say(fmt::format(
        "warning: {}: the threshold for \"{}\" matches no case; a pattern is a whole name or a "
        "glob, like \"relu/*\"",
        suite.name, entry.first));
  }
}

// Workers load the library's own shared libraries from where they lie, so a rebuild reaches them.
void check_unchanged(const std::vector<results::Dependency>& dependencies) {
  for (const results::Dependency& dependency : dependencies) {
    if (!dependency.is_of_the_system() && results::hash_file(dependency.path) != dependency.hash)
      throw std::runtime_error(dependency.path + " changed during the run; start a new one");
  }
}

}  // namespace

WorkerOptions workers_for(const RunRequest& request, const results::RunInfo& info) {
  WorkerOptions workers = request.workers;
  workers.has_gpu = request.require_gpu && info.gpu_problem.empty();
  return workers;
}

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

std::map<std::string, double> thresholds_of(const RunRequest& request,
                                            const std::vector<Group>& groups) {
  const std::vector<Axes> cases = cases_of(groups);
  warn_of_idle_thresholds(request, cases);
  std::map<std::string, double> thresholds;
  for (const Axes& axes : cases) {
    const std::string name = case_name(axes);
    if (const auto threshold = request.target.suite.threshold_for(name))
      thresholds[name] = *threshold;
  }
  return thresholds;
}

results::Run read_back(Ledger& ledger, const RunRequest& request, std::int64_t number) {
  results::Run run = read_run(ledger.database(), number);
  run.strictness = request.strictness;
  return run;
}

results::Run record_run(Ledger& ledger, const RunRequest& request, RunPlan plan) {
  plan.info.planned_cases = std::ssize(cases_of(plan.groups));
  Recorder recorder(ledger, plan);
  WorkerOptions workers = workers_for(request, plan.info);
  workers.heartbeat = [&] { recorder.flush(1); };
  const std::unique_ptr<Bench> bench = request.open_bench(plan.library, workers);

  std::set<std::string> blind_spots;
  const auto pairing_of = [&](const Axes& axes) {
    Pairing pairing = plan.pairing_of(axes);
    pairing.threshold = threshold_in(plan, axes);
    if (pairing.gap != results::Gap::kNone && blind_spots.insert(pairing.blind_spot).second) {
      request.say("warning: " + pairing.blind_spot +
                  (pairing.past.timings.empty()
                       ? ""
                       : "; history stands in, which finds only gross changes"));
    }
    return pairing;
  };
  try {
    conduct({.limits = plan.info.limits,
             .seed = std::random_device()(),
             .pairing_of = pairing_of,
             .report = [&](const GroupVerdicts& verdicts) { recorder.add(verdicts); },
             .progress = request.progress,
             .budget_seconds = request.budget_seconds},
            plan.groups, *bench);
    if (!plan.groups.empty()) check_unchanged(plan.info.dependencies);
    recorder.finish();
  } catch (...) {
    bench->refresh();
    request.say(fmt::format("run {} is unfinished; what it stored is safe{}", recorder.number(),
                            plan.info.compared ? "" : ", and --resume goes on from there"));
    recorder.flush(0);
    throw;
  }
  return read_back(ledger, request, recorder.number());
}

}  // namespace opbench::harness

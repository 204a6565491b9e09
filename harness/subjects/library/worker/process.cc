#include "harness/subjects/library/worker/process.h"

#include "harness/process/copies.h"
#include "harness/subjects/library/worker/worker.h"

namespace opbench::harness {
namespace {

// A worker with larger tensors gives them up before others start, or memory might run out.
constexpr std::int64_t kLargeBytes = 64 << 20;

// This is one build of a case, alone in a fresh worker.
class WorkerArm : public CallingArm {
 public:
  WorkerArm(BuildFile library, Parameters params, const ProcessOptions& options)
      : library_(std::move(library)), params_(std::move(params)), options_(options) {}

  void prepare(std::uint64_t placement) override {
    try {
      worker_.emplace(library_, options_);
    } catch (const InputError& error) {
      throw Failure(error.what());
    }
    take({ArmOrder::Step::kPrepare, {.placement = placement}, params_});
  }

  Sample calibrate(const Turn& turn) override { return take({ArmOrder::Step::kCalibrate, turn}); }
  Sample sample(const Turn& turn) override { return take({ArmOrder::Step::kSample, turn}); }
  Sample run(const Turn& turn) override { return take({ArmOrder::Step::kRun, turn}); }
  std::optional<results::CallSketch> sketch() override {
    take({ArmOrder::Step::kSketch});
    return details.sketch;
  }

  void conclude() override { take({ArmOrder::Step::kConclude}); }
  void release() override { worker_.reset(); }

 private:
  // Even a serial call may have left a team spinning.
  Sample take(const ArmOrder& order) {
    Child& child = worker_.value().child();
    child.resume(order.turn.cpu);
    const auto reply = worker_.value().ask<ArmReply>(order);
    child.stop();
    if (reply.outcome.status != Outcome::Status::kTimed)
      throw Failure(reply.outcome.reason, reply.outcome.status);
    threads = reply.threads;
    if (reply.outcome.sketch) details.sketch = reply.outcome.sketch;
    if (order.step == ArmOrder::Step::kPrepare)
      may_be_pinned = threads == 1 && (reply.reports_threads || !child.has_had_threads());
    return reply.sample;
  }

  BuildFile library_;
  Parameters params_;
  const ProcessOptions& options_;
  std::optional<Worker> worker_;
};

class WorkerProcess : public Process {
 public:
  WorkerProcess(BuildFile library, ProcessOptions options)
      : library_(std::move(library)), options_(std::move(options)) {}

  std::vector<Outcome> measure(const Job& job) override;

  void rest() override {
    if (worker_) worker_->child().stop();
  }

  std::unique_ptr<CallingArm> open_arm(const JobCase& item) override {
    return std::make_unique<WorkerArm>(item.candidate(library_), item.id.params, options_);
  }

 private:
  std::vector<Outcome> measure_together(Job job);
  void make_way(const Outcome& latest);
  void measure_apart(const JobCase& item, Effort effort, Outcome& outcome);

  BuildFile library_;
  ProcessOptions options_;
  std::optional<Worker> worker_;
  std::vector<Dependency> libraries_;  // The worker loads these, for the library and its baselines.
  Copies copies_;
};

// Returns false, and adds nothing, if a process cannot hold both lists of shared libraries.
bool add_libraries(std::vector<Dependency>& libraries, const std::vector<Dependency>& more) {
  if (find_changes(more, 0, libraries).gap != Gap::kNone) return false;
  for (const Dependency& library : more) {
    if (find_named(libraries, library.name) == nullptr) libraries.push_back(library);
  }
  return true;
}

// One worker takes the sharp look at both builds. There they share the allocator, the
// floating-point mode and much else, so the whole look gives each a worker of its own. A GPU has no
// such state.
std::vector<Outcome> WorkerProcess::measure(const Job& job) {
  Job together = job;
  std::vector<Dependency> libraries = library_.libraries;
  std::map<std::size_t, JobCase> apart;
  for (std::size_t i = 0; JobCase & item : together.cases) {
    if (item.baseline && !item.apart)
      item.apart = !add_libraries(libraries, item.baseline->libraries);
    const bool pairs_windows =
        item.window_ns > 0 && item.compares_windows() && !is_on_gpu(item.id.params);
    if (item.baseline && (item.apart || pairs_windows)) {
      apart.emplace(i, item);
      item.window_ns = 0;
    }
    if (item.apart) item.baseline.reset();
    ++i;
  }
  if (std::exchange(libraries_, libraries) != libraries) worker_.reset();
  const results::Redirections& redirections = job.cases[0].redirections;
  if (std::exchange(library_.redirections, redirections) != redirections) worker_.reset();
  std::vector<Outcome> outcomes = measure_together(together);
  for (const auto& [i, item] : apart) {
    if (outcomes[i].status == Outcome::Status::kTimed && outcomes[i].baseline_problem.empty())
      measure_apart(item, job.effort, outcomes[i]);
  }
  // A watched worker waits while another is timed.
  if (options_.watcher != nullptr) make_way(outcomes[0]);
  return outcomes;
}

// A crash takes the engine with it, so the job starts again without the arm at fault.
std::vector<Outcome> WorkerProcess::measure_together(Job job) {
  if (!worker_)
    worker_.emplace(
        BuildFile{
            .path = library_.path, .libraries = libraries_, .redirections = library_.redirections},
        options_, true);
  try {
    worker_->child().resume();
    return worker_->measure(job);
  } catch (const Failure& failure) {
    const Culprit culprit = worker_->culprit();
    worker_.reset();
    const auto index = static_cast<std::size_t>(culprit.index);
    if (index >= job.cases.size()) return std::vector(job.cases.size(), failure.outcome());

    if (culprit.baseline && job.cases[index].baseline) {
      job.cases[index].baseline.reset();
      std::vector<Outcome> outcomes = measure_together(job);
      outcomes[index].baseline_problem = failure.what();
      return outcomes;
    }
    job.cases.erase(job.cases.begin() + culprit.index);
    std::vector<Outcome> outcomes;
    if (!job.cases.empty()) outcomes = measure_together(job);
    outcomes.insert(outcomes.begin() + culprit.index, failure.outcome());
    return outcomes;
  }
}

void WorkerProcess::make_way(const Outcome& latest) {
  if (latest.bytes > kLargeBytes) worker_.reset();
  rest();
}

// Adds the whole look to an outcome, and the sharp one if the builds could not share a worker.
void WorkerProcess::measure_apart(const JobCase& item, Effort effort, Outcome& outcome) {
  make_way(outcome);
  if (!item.apart) effort.max_rounds = 0;
  // A baseline that was archived without its shared libraries borrows today's.
  BuildFile baseline = item.baseline.value();
  if (!item.apart) add_libraries(baseline.libraries, library_.libraries);
  std::vector<ArmPair> pairs;
  pairs.push_back(
      {item, "",
       std::make_unique<WorkerArm>(copies_.of(item.candidate(library_)), item.id.params, options_),
       std::make_unique<WorkerArm>(copies_.of(baseline), item.baseline_id().params, options_)});
  const Outcome own = time_pairs(pairs, effort)[0];
  results::Trial& trial = outcome.trial;
  if (own.status != Outcome::Status::kTimed) {
    outcome = own;
  } else if (!own.baseline_problem.empty()) {
    outcome.baseline_problem = own.baseline_problem;
    trial.baseline = {};
  } else {
    if (item.apart) {
      std::tie(trial.iterations, trial.candidate.values, trial.baseline) =
          std::tie(own.trial.iterations, own.trial.candidate.values, own.trial.baseline);
      outcome.baseline_sketch = own.baseline_sketch;
    }
    trial.take_whole_look(own.trial);
  }
}

}  // namespace

std::unique_ptr<Process> open_worker_process(const BuildFile& library,
                                             const ProcessOptions& options) {
  return std::make_unique<WorkerProcess>(library, options);
}

}  // namespace opbench::harness

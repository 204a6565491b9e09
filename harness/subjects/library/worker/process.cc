#include "harness/subjects/library/worker/process.h"

#include <random>

#include "harness/subjects/library/worker/worker.h"
#include "results/judge/estimate.h"

namespace opbench::harness {

namespace {

class WorkerProcess : public Process {
 public:
  WorkerProcess(BuildFile library, ProcessOptions options)
      : library_(std::move(library)), options_(std::move(options)) {}

  std::vector<Outcome> measure(const Job& job) override;

 private:
  std::vector<Outcome> measure_together(Job job);
  void pair_apart(const Job& job, const JobCase& item, Outcome& outcome);

  BuildFile library_;
  ProcessOptions options_;
  std::optional<Worker> worker_;
  std::vector<Dependency> libraries_;  // The worker loads these, for the library and its baselines.
};

// Returns false, and adds nothing, if a process cannot hold both lists of shared libraries.
bool add_libraries(std::vector<Dependency>& libraries, const std::vector<Dependency>& more) {
  if (find_changes(more, 0, libraries).gap != Gap::kNone) return false;
  for (const Dependency& library : more) {
    if (find_named(libraries, library.name) == nullptr) libraries.push_back(library);
  }
  return true;
}

std::vector<Outcome> WorkerProcess::measure(const Job& job) {
  Job together = job;
  std::vector<Dependency> libraries = library_.libraries;
  for (JobCase& item : together.cases) {
    if (item.baseline && !item.apart)
      item.apart = !add_libraries(libraries, item.baseline->libraries);
    if (item.apart) item.baseline.reset();
  }
  if (std::exchange(libraries_, libraries) != libraries) worker_.reset();
  std::vector<Outcome> outcomes = measure_together(together);
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    if (together.cases[i].apart && outcomes[i].status == Outcome::Status::kTimed) {
      pair_apart(job, job.cases[i], outcomes[i]);
    }
  }
  return outcomes;
}

std::vector<Outcome> WorkerProcess::measure_together(Job job) {
  try {
    if (!worker_) worker_.emplace(BuildFile{library_.path, libraries_}, options_, true);
    return worker_->measure(job);
  } catch (const WorkerLost& lost) {
    worker_.reset();
    const Outcome failure{Outcome::Status::kFailed, lost.what()};
    const auto index = static_cast<std::size_t>(lost.culprit().index);
    if (index >= job.cases.size()) return std::vector(job.cases.size(), failure);

    if (lost.culprit().baseline && job.cases[index].baseline) {
      job.cases[index].baseline.reset();
      std::vector<Outcome> outcomes = measure_together(job);
      outcomes[index].baseline_problem = lost.what();
      return outcomes;
    }
    job.cases.erase(job.cases.begin() + lost.culprit().index);
    std::vector<Outcome> outcomes;
    if (!job.cases.empty()) outcomes = measure_together(job);
    outcomes.insert(outcomes.begin() + lost.culprit().index, failure);
    return outcomes;
  }
}

// Each sample is the median of a process of its own, and the two builds take turns. No other worker
// lives meanwhile, since an idle team spins.
void WorkerProcess::pair_apart(const Job& job, const JobCase& item, Outcome& outcome) {
  worker_.reset();
  Job single{{{item.id}}, job.process, job.effort};
  single.effort.max_rounds = single.effort.min_rounds;
  results::Trial paired = outcome.trial;
  paired.candidate.values.clear();
  std::mt19937_64 random(job.effort.seed);
  Copies copies;
  for (std::size_t round = 0; round < job.effort.min_rounds; ++round) {
    const bool baseline_first = random() % 2 == 0;
    for (const bool is_baseline : {baseline_first, !baseline_first}) {
      Outcome one;
      try {
        const BuildFile file = copies.of(is_baseline ? *item.baseline : library_);
        one = WorkerProcess(file, options_).measure(single)[0];
      } catch (const InputError& error) {
        one = {Outcome::Status::kFailed, error.what()};
      }
      if (one.status != Outcome::Status::kTimed) {
        if (is_baseline) outcome.baseline_problem = one.reason;
        if (!is_baseline) outcome = one;
        return;
      }
      results::Series& series = is_baseline ? paired.baseline : paired.candidate;
      series.values.push_back(results::median(one.trial.candidate.values));
      series.threads = one.trial.candidate.threads;
    }
  }
  outcome.trial = paired;
}

}  // namespace

std::unique_ptr<Process> open_worker_process(const BuildFile& library,
                                             const ProcessOptions& options) {
  return std::make_unique<WorkerProcess>(library, options);
}

}  // namespace opbench::harness

#include "harness/measure/counting.h"

#include <cmath>

#include "harness/measure/observed_build.h"
#include "harness/system/tools.h"

namespace opbench::harness {
namespace {

// The native run also verifies the case, which Valgrind's arithmetic is not exact enough for.
Outcome count_once(ObservedBuild& build, const Case& c) {
  if (auto resident = build.measure_resident(c)) return *resident;
  const std::string& metric = c.params["metric"];
  Observation seen = build.observe(c, Instrument::kHeap);
  if (metric == "instructions" && seen.outcome.status != Outcome::Status::kFailed)
    seen = build.observe(c, Instrument::kCallgrind);
  seen.outcome.trial.iterations = 1;
  seen.outcome.trial.candidate.values = {metric == "allocations" ? seen.allocations
                                         : metric == "peak_memory"
                                             ? seen.peak_bytes
                                             : std::round(seen.execution.total().instructions)};
  return seen.outcome;
}

class CountingProcess : public Process {
 public:
  CountingProcess(const Subject& subject, ProcessOptions options)
      : subject_(subject), options_(std::move(options)) {}

  std::vector<Outcome> measure(const Job& job) override {
    if (!is_count(job.cases[0].id.params)) {
      if (!timing_) timing_ = subject_.open(subject_.artifact.file, options_);
      return timing_->measure(job);
    }
    std::vector<Outcome> outcomes;
    for (const JobCase& item : job.cases)
      outcomes.emplace_back(count_pair(item)).trial.process = job.process;
    return outcomes;
  }

  void rest() override {
    if (timing_) timing_->rest();
  }

 private:
  ObservedBuild& build_of(const BuildFile& file) {
    const std::pair key(file.identity(), file.redirections);
    return builds_.try_emplace(key, subject_, file, options_).first->second;
  }

  Outcome count_pair(const JobCase& item) {
    Outcome outcome = count_once(build_of(item.candidate(subject_.artifact.file)), item.id);
    if (outcome.status != Outcome::Status::kTimed || !item.baseline) return outcome;
    const Outcome theirs =
        item.identical ? outcome : count_once(build_of(*item.baseline), item.baseline_id());
    if (theirs.status == Outcome::Status::kTimed) outcome.trial.baseline = theirs.trial.candidate;
    outcome.baseline_problem = theirs.reason;
    return outcome;
  }

  const Subject& subject_;
  ProcessOptions options_;
  std::unique_ptr<Process> timing_;
  std::map<std::pair<Values, results::Redirections>, ObservedBuild> builds_;
};

}  // namespace

void check_counting_tools(const std::vector<Group>& groups) {
  const auto needs_them = [](const Group& group) {
    return group[0].params["metric"] == "instructions";
  };
  if (std::ranges::none_of(groups, needs_them)) return;
  for (const char* tool : {"valgrind", "objcopy"}) {
    if (!lack_of(tool).empty()) throw InputError("--metric instructions: " + lack_of(tool));
  }
}

std::unique_ptr<Process> open_process(const Subject& subject, const ProcessOptions& options) {
  return std::make_unique<CountingProcess>(subject, options);
}

}  // namespace opbench::harness

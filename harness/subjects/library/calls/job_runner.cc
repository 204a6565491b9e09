#include "harness/subjects/library/calls/job_runner.h"

#include <algorithm>
#include <optional>
#include <random>

#include <fmt/format.h>

#include "harness/subjects/library/operands/drift.h"
#include "harness/subjects/library/operands/output_check.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

// A call on fewer bytes than this is short enough to repeat, even where nothing is timed.
constexpr std::int64_t kSmallCallBytes = 1 << 20;

// Rethrows a GPU fault, which concerns more than one case. Call it while handling the error.
void pass_on_fault(const std::exception& error) {
  if (dynamic_cast<const GpuFault*>(&error) != nullptr) throw;
}

std::string tuner_view(const Kernel& kernel) {
  try {
    const opbench_estimate estimate = kernel.estimate();
    return fmt::format("its tuner expected {} on one thread and {} to fork",
                       results::format_time(estimate.serial_ns),
                       results::format_time(estimate.overhead_ns));
  } catch (const Refusal&) {
    return "";
  }
}

}  // namespace

// A session takes one job from its operands to its outcomes.
class JobRunner::Session {
 public:
  Session(JobRunner& runner, const Job& job)
      : runner_(runner),
        job_(job),
        params_(job.cases[0].id.params.with("mode", "")),
        gpu_(gpu_for(params_, runner.gpu_)),
        operands_(runner.workspace_.bind(runner.library_.layout_or_skip(params_),
                                         params_["alignment"], params_["data"])),
        executor_(make_executor(operands_, gpu_)),
        check_(runner.library_, params_, operands_, checked_elements(runner.library_, params_)),
        has_pool_(runner.library_.operator_of(params_).has_pool),
        outcomes_(job.cases.size()) {}

  std::vector<Outcome> run() {
    if (has_pool_) {
      runner_.cores_.disband();
    } else if (gpu_ == nullptr &&
               (job_.cases.size() > 1 || job_.cases[0].id.params["mode"] != "never")) {
      runner_.cores_.warm(std::stoi(params_["threads"]));
    }
    prepare_all();
    if (job_.effort.max_rounds == 0) {
      if (bytes_moved(operands_.tensors()) < kSmallCallBytes) repeat_all();
      return outcomes_;
    }
    // An entry that throws while it is timed is dropped, and the others start again.
    while (!time_all()) {
    }
    return outcomes_;
  }

 private:
  struct Entry {
    Culprit who;
    std::optional<Kernel> kernel = {};
  };

  Outcome& outcome_of(const Entry& entry) {
    return outcomes_[static_cast<std::size_t>(entry.who.index)];
  }

  void announce(Entry& entry) {
    running_ = &entry;
    runner_.announce_(entry.who);
  }

  void drop(Entry& entry, const std::exception& error) {
    pass_on_fault(error);
    // The library's own set-up may have caused a GPU fault too, which this wait reveals.
    if (gpu_ != nullptr) gpu_->synchronize();
    entry.kernel.reset();
    if (entry.who.baseline) {
      outcome_of(entry).baseline_problem = error.what();
    } else {
      refuse(outcome_of(entry), error);
    }
  }

  void prepare(Entry& entry) {
    const JobCase& item = job_.cases[static_cast<std::size_t>(entry.who.index)];
    const Parameters& params = item.id.params;
    announce(entry);
    const LoadedLibrary& library =
        entry.who.baseline && !item.identical ? runner_.baseline(*item.baseline) : runner_.library_;
    if (!same_signature(library.layout(params), operands_.tensors().layout)) {
      throw std::runtime_error("its inputs or outputs are not the same");
    }
    entry.kernel = library.prepare(params, executor_->tensors());
    const CheckReport report = check_.run(*entry.kernel, *executor_);
    if (!report.mismatch.empty()) throw std::runtime_error("wrong output: " + report.mismatch);
  }

  void prepare_all() {
    for (int i = 0; i < std::ssize(job_.cases); ++i) {
      entries_.push_back({{i, false}});
      if (job_.cases[static_cast<std::size_t>(i)].baseline) entries_.push_back({{i, true}});
    }
    // Where a kernel's state lands on the heap can bias its time. Each process gets another bias.
    std::ranges::shuffle(entries_, std::mt19937_64(~job_.effort.seed));
    for (Entry& entry : entries_) {
      try {
        prepare(entry);
      } catch (const std::exception& error) {
        drop(entry, error);
      }
    }
  }

  // Later calls may run other code than the first, so each entry makes a slice's worth.
  void repeat_all() {
    for (Entry& entry : entries_) {
      const double end = steady_ns() + kSliceNs;
      for (std::int64_t calls = 1; entry.kernel && (calls == 1 || steady_ns() < end); calls *= 2)
        executor_->call(*entry.kernel, calls);
    }
  }

  Entry* find(int index, bool baseline) {
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
      return entry.kernel && entry.who.index == index && entry.who.baseline == baseline;
    });
    return found == entries_.end() ? nullptr : &*found;
  }

  Arm arm_of(Entry* entry) {
    if (entry == nullptr) return {};
    Arm arm = executor_->arm_of(*entry->kernel);
    arm.announce = [this, entry] { announce(*entry); };
    return arm;
  }

  Drift drift_of(Entry& entry) {
    const bool is_cold = params_["cache"] == "cold";
    if (const double idle_ns = results::idle_ns(params_["idle"]); is_cold || idle_ns > 0) {
      Drift drift = one_call_after([=, this] {
        if (operands_.carries_state()) executor_->restore();
        if (is_cold) executor_->evict();
        keep_busy(idle_ns);
      });
      drift.pause_ns = idle_ns;
      return drift;
    }
    if (!operands_.carries_state()) return {};
    return {[this] { executor_->restore(); },
            [this, &entry](std::int64_t wanted) {
              announce(entry);
              return steady_calls(*entry.kernel, *executor_, operands_, wanted);
            }};
  }

  int granted(int threads) const { return has_pool_ ? threads : runner_.cores_.granted(threads); }

  // A library reports the threads that it asked for. Returns the most that any build was granted.
  int cut_to_team(std::vector<results::Trial>& trials) const {
    int asked = 1;
    for (const results::Trial& trial : trials)
      asked = std::max({asked, trial.candidate.threads, trial.baseline.threads});
    const int team = granted(asked);
    for (results::Trial& trial : trials) {
      for (results::Series* series : {&trial.candidate, &trial.baseline})
        series->threads = std::min(series->threads, team);
    }
    return team;
  }

  bool time_all() {
    std::vector<Entry*> timed;
    std::vector<ModePair> pairs;
    int asked = 1;
    for (int i = 0; i < std::ssize(job_.cases); ++i) {
      Entry* entry = find(i, false);
      if (entry == nullptr) continue;
      timed.push_back(entry);
      const JobCase& item = job_.cases[static_cast<std::size_t>(i)];
      pairs.push_back({item.id.params["mode"], arm_of(entry), arm_of(find(i, true)),
                       item.identical || item.has_same_code, item.threshold});
      asked = std::max({asked, pairs.back().candidate.threads, pairs.back().baseline.threads});
    }
    if (timed.empty()) return true;
    const int first_team = granted(asked);

    std::vector<results::Trial> trials;
    try {
      trials = sample(pairs, drift_of(*timed[0]), job_.effort, {},
                      gpu_ == nullptr ? watch_run_queue() : Clock());
    } catch (const Refusal& error) {
      drop(*running_, error);
      return false;
    }
    const int team = cut_to_team(trials);
    std::string doubt =
        gpu_ == nullptr ? distrust(runner_.cores_.examine(team, !trials[0].distrust.empty())) : "";
    if (granted(asked) != first_team) doubt = "the OpenMP runtime changed the team's size";
    runner_.announce_({});
    const std::optional<double> copy_ns = executor_->time_copy(params_["cache"] == "cold");
    for (std::size_t i = 0; i < timed.size(); ++i) {
      Outcome& outcome = outcome_of(*timed[i]);
      if (trials[i].candidate.values.empty()) {
        outcome = {Outcome::Status::kThrottled, "the GPU was throttled in every sample"};
        continue;
      }
      outcome.copy_ns = copy_ns;
      outcome.trial = std::move(trials[i]);
      outcome.trial.process = job_.process;
      outcome.trial.distrust = doubt;
      outcome.route = timed[i]->kernel->route();
      outcome.bytes = bytes_moved(operands_.tensors());
      outcome.roofline = runner_.ceilings_.place(params_, operands_.tensors().layout.flops,
                                                 outcome.bytes, outcome.trial.candidate.threads);
      if (pairs[i].mode == "auto" && team > 1) outcome.tuner_view = tuner_view(*timed[i]->kernel);
    }
    return true;
  }

  JobRunner& runner_;
  const Job& job_;
  Parameters params_;  // The cases share these.
  Gpu* gpu_;
  Operands operands_;
  std::unique_ptr<Executor> executor_;
  OutputCheck check_;
  bool has_pool_;
  std::vector<Outcome> outcomes_;
  std::vector<Entry> entries_;
  Entry* running_ = nullptr;
};

JobRunner::JobRunner(const LoadedLibrary& library, LazyGpu& gpu, int usable_cpus,
                     std::function<void(Culprit)> announce)
    : library_(library), gpu_(gpu), announce_(std::move(announce)), cores_(library, usable_cpus) {}

const LoadedLibrary& JobRunner::baseline(const BuildFile& file) {
  return baselines_.try_emplace(file.path, file, true).first->second;
}

std::vector<Outcome> JobRunner::measure(const Job& job) {
  std::vector<Outcome> outcomes(job.cases.size());
  try {
    announce_({});
    outcomes = Session(*this, job).run();
  } catch (const std::exception& error) {
    pass_on_fault(error);
    for (Outcome& outcome : outcomes) refuse(outcome, error);
  }
  const auto went_wrong = [](const Outcome& outcome) {
    return outcome.status == Outcome::Status::kFailed || !outcome.baseline_problem.empty();
  };
  if (std::ranges::any_of(outcomes, went_wrong)) workspace_.discard();
  return outcomes;
}

}  // namespace opbench::harness

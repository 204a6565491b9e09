#include "harness/measure/station.h"

#include <algorithm>
#include <optional>
#include <random>

#include <fmt/format.h>

#include "harness/measure/drift.h"
#include "harness/measure/output_check.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

constexpr std::int64_t kCheckedElements = 256;

// Call it while handling the error. A fault of the GPU is beyond the case, and goes on.
void pass_on_fault(const std::exception& error) {
  if (dynamic_cast<const GpuFault*>(&error) != nullptr) throw;
}

void refuse(Outcome& outcome, const std::exception& error) {
  const auto* refusal = dynamic_cast<const Refusal*>(&error);
  const bool skipped = refusal != nullptr && refusal->status() == OPBENCH_SKIPPED;
  outcome.status = skipped ? Outcome::Status::kSkipped : Outcome::Status::kFailed;
  outcome.reason = error.what();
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

// One job, from its operands to its outcomes.
class Station::Session {
 public:
  Session(Station& station, const Job& job)
      : station_(station),
        job_(job),
        gpu_(gpu_for(job.axes, station.gpu_)),
        operands_(
            station.workspace_.bind(station.library_.layout_or_skip(job.axes), job.axes.alignment)),
        site_(make_site(operands_, gpu_)),
        check_(station.library_, job.axes, operands_, kCheckedElements),
        outcomes_(job.cases.size()) {}

  std::vector<Outcome> run() {
    if (gpu_ == nullptr && (job_.cases.size() > 1 || job_.cases[0].mode != "never"))
      station_.cores_.warm(job_.axes.threads);
    prepare_all();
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
    station_.announce_(entry.who);
  }

  void drop(Entry& entry, const std::exception& error) {
    pass_on_fault(error);
    // A library's own set-up may have met one too.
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
    Axes axes = job_.axes;
    axes.mode = item.mode;
    announce(entry);
    const LoadedLibrary& library = entry.who.baseline && !item.identical
                                       ? station_.baseline(*item.baseline)
                                       : station_.library_;
    if (!same_signature(library.layout(axes), operands_.tensors().layout)) {
      throw std::runtime_error("its inputs or outputs are not the same");
    }
    entry.kernel = library.prepare(axes, site_->tensors());
    const CheckReport report = check_.run(*entry.kernel, *site_);
    if (!report.mismatch.empty()) throw std::runtime_error("wrong output: " + report.mismatch);
  }

  void prepare_all() {
    for (int i = 0; i < std::ssize(job_.cases); ++i) {
      entries_.push_back({{i, false}});
      if (job_.cases[static_cast<std::size_t>(i)].baseline) entries_.push_back({{i, true}});
    }
    // Where a kernel's state lands on the heap can tilt its time. Each process gets another tilt.
    std::ranges::shuffle(entries_, std::mt19937_64(~job_.effort.seed));
    for (Entry& entry : entries_) {
      try {
        prepare(entry);
      } catch (const std::exception& error) {
        drop(entry, error);
      }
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
    Arm arm = site_->arm_of(*entry->kernel);
    arm.announce = [this, entry] { announce(*entry); };
    return arm;
  }

  Drift drift_of(Entry& entry) {
    if (job_.axes.cache == "cold") {
      return one_call_after([this] {
        if (operands_.carries_state()) site_->restore();
        site_->evict();
      });
    }
    if (!operands_.carries_state()) return {};
    return {[this] { site_->restore(); },
            [this, &entry](std::int64_t wanted) {
              announce(entry);
              return steady_calls(*entry.kernel, *site_, operands_, wanted);
            }};
  }

  bool time_all() {
    std::vector<Entry*> timed;
    std::vector<Contestant> contestants;
    int asked = 1;
    for (int i = 0; i < std::ssize(job_.cases); ++i) {
      Entry* entry = find(i, false);
      if (entry == nullptr) continue;
      timed.push_back(entry);
      const JobCase& item = job_.cases[static_cast<std::size_t>(i)];
      contestants.push_back(
          {item.mode, arm_of(entry), arm_of(find(i, true)), item.identical, item.threshold});
      asked = std::max(
          {asked, contestants.back().candidate.threads, contestants.back().baseline.threads});
    }
    if (timed.empty()) return true;
    const int team = station_.cores_.granted(asked);
    for (Contestant& contestant : contestants) {
      for (Arm* arm : {&contestant.candidate, &contestant.baseline})
        arm->threads = std::min(arm->threads, team);
    }

    std::vector<results::Trial> trials;
    try {
      station_.cores_.start_watching();
      trials = sample(contestants, drift_of(*timed[0]), job_.effort);
    } catch (const Refusal& error) {
      drop(*running_, error);
      return false;
    }
    std::string doubt = gpu_ == nullptr ? distrust(station_.cores_.finish_watching(team)) : "";
    if (station_.cores_.granted(asked) != team)
      doubt = "the OpenMP runtime changed the team's size";
    station_.announce_({});
    const std::optional<double> copy_ns = site_->time_copy(job_.axes.cache == "cold");
    for (std::size_t i = 0; i < timed.size(); ++i) {
      Outcome& outcome = outcome_of(*timed[i]);
      if (trials[i].candidate.ns.empty()) {
        outcome = {Outcome::Status::kThrottled, "the GPU was throttled in every sample"};
        continue;
      }
      outcome.copy_ns = copy_ns;
      outcome.trial = std::move(trials[i]);
      outcome.trial.process = job_.process;
      outcome.trial.distrust = doubt;
      outcome.route = timed[i]->kernel->route();
      outcome.bytes = bytes_moved(operands_.tensors());
      if (contestants[i].mode == "auto" && team > 1)
        outcome.tuner_view = tuner_view(*timed[i]->kernel);
    }
    return true;
  }

  Station& station_;
  const Job& job_;
  Gpu* gpu_;
  Operands operands_;
  std::unique_ptr<Site> site_;
  OutputCheck check_;
  std::vector<Outcome> outcomes_;
  std::vector<Entry> entries_;
  Entry* running_ = nullptr;
};

Station::Station(const LoadedLibrary& library, LazyGpu& gpu, int usable_cpus,
                 std::function<void(Culprit)> announce)
    : library_(library), gpu_(gpu), announce_(std::move(announce)), cores_(library, usable_cpus) {}

const LoadedLibrary& Station::baseline(const LibraryFile& file) {
  return baselines_.try_emplace(file.path, file).first->second;
}

std::vector<Outcome> Station::measure(const Job& job) {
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

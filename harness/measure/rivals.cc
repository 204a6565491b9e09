#include "harness/measure/rivals.h"

#include <random>

#include "results/judge/steadiness.h"

namespace opbench::harness {
namespace {

// Where a process puts its memory can bias a time, so each contest is set up this often.
constexpr int kRivalLooks = 3;
constexpr std::size_t kRivalRounds = 9;

}  // namespace

std::vector<results::RivalRow> time_rivals(const std::vector<const Subject*>& subjects,
                                           const std::vector<Contest>& contests,
                                           const Schedule& schedule, Dropouts& dropouts) {
  std::vector<std::unique_ptr<Process>> processes;
  processes.reserve(subjects.size());
  for (const Subject* subject : subjects)
    processes.push_back(subject->open(subject->artifact.file, schedule.processes));
  Progress progress{.total = std::ssize(contests)};
  std::vector<results::RivalRow> rows;
  for (Contest contest : contests) {
    schedule.progress(progress);
    std::vector<results::Entrant> entrants(subjects.size());
    results::RivalRow row{{contest.shape}};
    for (int look = 0; look < kRivalLooks; ++look) {
      std::vector<std::size_t> running;
      std::vector<ArmPair> pairs;
      for (std::size_t k = 0; k < subjects.size(); ++k) {
        if (!contest.cases[k]) continue;
        const JobCase item{.id = contest.cases[k].value(),
                           .window_ns = results::kFirstWindowNs / kRivalLooks};
        running.push_back(k);
        pairs.push_back({item, "", processes[k]->arm_for(item)});
      }
      const Effort effort{.min_rounds = kRivalRounds,
                          .max_rounds = kRivalRounds,
                          .seed = std::random_device()(),
                          .sketches = look == 0};
      for (auto k = running.begin(); const Outcome& outcome : time_pairs(pairs, effort)) {
        results::Entrant& entrant = entrants[*k];
        if (outcome.status == Outcome::Status::kTimed) {
          entrant.trials.push_back(outcome.trial);
          if (look == 0) entrant.sketch = outcome.sketch;
          if (!outcome.trial.distrust.empty()) row.size.doubt = outcome.trial.distrust;
        } else {
          dropouts.emplace_back(*k, std::exchange(contest.cases[*k], std::nullopt).value(),
                                outcome);
          entrant = {};
        }
        ++k;
      }
    }
    row.standings = judge_rivals(entrants, schedule.limits.threshold);
    rows.push_back(std::move(row));
    progress.share = static_cast<double>(++progress.done) / static_cast<double>(progress.total);
  }
  return rows;
}

}  // namespace opbench::harness

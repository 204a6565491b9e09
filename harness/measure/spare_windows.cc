#include "harness/measure/spare_windows.h"

#include "results/judge/steadiness.h"

namespace opbench::harness {

constexpr std::size_t kCasesOfASmallRun = 32;

// Beside a process for each case, a window costs little.
SpareWindows::SpareWindows(const Subject& subject, std::size_t cases)
    : spares_(!subject.artifact.runs_apart && cases > kCasesOfASmallRun) {}

// Of a group's modes auto gets the window, since users run it.
std::vector<Outcome> SpareWindows::measure(Process& process, Job job) {
  JobCase* chosen = nullptr;
  for (JobCase& item : job.cases) {
    if (item.is_window_optional && (chosen == nullptr || item.id.params["mode"] == "auto"))
      chosen = &item;
  }
  if (!spares_ || chosen == nullptr) return process.measure(job);
  const std::pair key(kernel_name(chosen->id.params), chosen->window_ns);
  for (JobCase& item : job.cases) {
    if (item.is_window_optional && (&item != chosen || steady_.contains(key))) item.window_ns = 0;
  }
  std::vector<Outcome> outcomes = process.measure(job);
  for (std::size_t i = 0; const JobCase& item : job.cases)
    outcomes[i++].trial.was_window_spared = item.is_window_optional && item.window_ns == 0;
  const results::Trial& trial = outcomes.begin()[chosen - job.cases.data()].trial;
  if (trial.candidate.mean && looks_agree(trial, chosen->threshold)) steady_.insert(key);
  return outcomes;
}

}  // namespace opbench::harness

#include "harness/measure/sweep.h"

#include <memory>
#include <random>

#include "harness/measure/counting.h"
#include "harness/measure/spare_windows.h"
#include "harness/regions/audit.h"
#include "results/judge/crossover.h"

namespace opbench::harness {
namespace {

// Someone is waiting, and long calls need few rounds to tell the modes apart.
constexpr std::int64_t kLongFromElements = 1 << 19;

void look_at(const Subject& subject, const Group& group, Process& process, SpareWindows& windows,
             const Schedule& schedule, results::Run& run) {
  const results::Limits& limits = schedule.limits;
  GroupRecord record = pair_cases({group}, {})[0];
  const bool is_long = group[0].params.elements() >= kLongFromElements;
  const Job job{judge_group(record, limits).pending,
                0,
                {.min_rounds = is_long ? 3U : 15U,
                 .max_rounds = 15,
                 .budget_ns = 2e7,
                 .seed = std::random_device()()}};
  std::vector<Outcome> outcomes = windows.measure(process, job);
  // Trouble with the cores often passes at once, so a short case gets a second try.
  if (!is_long && !outcomes[0].trial.distrust.empty()) outcomes = windows.measure(process, job);
  record.add(job.cases, outcomes);
  audit_regions(subject, record, schedule.processes, limits.omp_tolerance);

  GroupVerdicts verdicts = judge_group(record, limits);
  std::ranges::move(verdicts.cases, std::back_inserter(run.cases));
  if (!verdicts.decision) return;
  results::Decision& decision = run.decisions.emplace_back(*verdicts.decision);
  if (verdicts.pending.empty()) return;
  const std::string& distrust = outcomes[0].trial.distrust;
  decision.note = distrust.empty() ? "a sweep confirms nothing; `opbench run` does" : distrust;
}

std::vector<std::vector<Group>> by_kernel(const std::vector<Group>& groups) {
  std::vector<std::vector<Group>> kernels;
  std::map<std::string, std::size_t> places;
  for (const Group& group : groups) {
    const auto [place, is_new] = places.emplace(kernel_name(group[0].params), kernels.size());
    (is_new ? kernels.emplace_back() : kernels[place->second]).push_back(group);
  }
  return kernels;
}

}  // namespace

void sweep(const Subject& subject, const std::vector<Group>& groups, const Schedule& schedule,
           const std::function<void(const results::Run&)>& report) {
  const std::unique_ptr<Process> process = open_process(subject, schedule.processes);
  Progress progress{.total = std::ssize(cases_of(groups))};
  SpareWindows windows(subject, static_cast<std::size_t>(progress.total));
  schedule.progress(progress);
  for (const std::vector<Group>& sizes : by_kernel(groups)) {
    results::Run run;
    for (const Group& group : sizes) {
      look_at(subject, group, *process, windows, schedule, run);
      progress.done += std::ssize(group);
      progress.share = static_cast<double>(progress.done) / static_cast<double>(progress.total);
      schedule.progress(progress);
    }
    for (const results::Curve& curve : curves_of(run)) {
      for (const std::int64_t length : refinements(curve)) {
        Group group = sizes[0];
        for (Case& c : group) c = case_of(c.params.with("shape", std::to_string(length)));
        results::Run added;
        look_at(subject, group, *process, windows, schedule, added);
        // A kernel may take only some lengths, and nobody asked for this one.
        if (added.decisions.empty()) continue;
        std::ranges::move(added.cases, std::back_inserter(run.cases));
        run.decisions.push_back(added.decisions[0]);
      }
    }
    report(run);
  }
}

}  // namespace opbench::harness

#include "harness/measure/schedule.h"

#include <memory>
#include <random>

#include "harness/measure/counting.h"
#include "harness/measure/spare_windows.h"
#include "harness/regions/audit.h"

namespace opbench::harness {
namespace {

// A shared machine's speed changes about once a second, so the first passes are that far apart.
constexpr double kSpacingSeconds = 1;
constexpr int kSpacedPasses = 4;
// Settling a suspect takes about this many times as long as its last measurement. A budget sets
// twice that aside, so that it is seldom overrun.
constexpr double kLooksToSettle = 4;

struct OpenGroup {
  GroupRecord record;
  std::vector<JobCase> cases;
  double measured_at = -kSpacingSeconds;

  double cost() const { return expected_cost(cases[0].id.params, cases.size()); }
};

// A threshold below the usual one earns up to three times the rounds.
Effort effort_for(const Schedule& schedule, int pass, const std::vector<JobCase>& cases,
                  std::uint64_t seed) {
  const double tolerance = schedule.limits.omp_tolerance;
  Effort effort = pass == 0 ? Effort{.omp_tolerance = tolerance, .seed = seed}
                            : Effort{tolerance, 10, 80, 1e9, seed};
  const double threshold = std::ranges::min(cases, {}, &JobCase::threshold).threshold;
  effort.max_rounds *= static_cast<std::size_t>(
      std::lround(std::clamp(results::Limits().threshold / threshold, 1.0, 3.0)));
  return effort;
}

}  // namespace

std::vector<GroupRecord> pair_cases(const std::vector<Group>& groups, const PairingOf& pairing_of) {
  std::vector<GroupRecord> records;
  for (const Group& group : groups) {
    GroupRecord& record = records.emplace_back();
    for (const Case& c : group) record.cases.push_back({c, pairing_of ? pairing_of(c) : Pairing{}});
  }
  return records;
}

void measure(const Subject& subject, std::vector<GroupRecord> groups, const Schedule& schedule,
             const std::function<void(const GroupVerdicts&)>& report) {
  const Timer& timer = schedule.timer;
  std::mt19937_64 random(std::random_device{}());
  std::vector<OpenGroup> open;
  std::size_t count = 0;
  for (GroupRecord& record : groups) {
    count += record.cases.size();
    auto cases = judge_group(record, schedule.limits).pending;
    open.push_back({std::move(record), std::move(cases)});
  }

  SpareWindows windows(subject, count);
  std::unique_ptr<Process> process;
  const auto renew_process = [&] { process = open_process(subject, schedule.processes); };
  if (schedule.tracker != nullptr) schedule.tracker->free_gpu = renew_process;
  double deadline = timer.seconds() + schedule.budget_seconds;
  for (int pass = 0; !open.empty(); ++pass) {
    Progress progress{.pass = pass};
    double total_cost = 0;
    for (const OpenGroup& group : open) {
      progress.total += std::ssize(group.cases);
      total_cost += group.cost();
    }
    schedule.progress(progress);

    renew_process();
    for (OpenGroup& waiting : std::exchange(open, {})) {
      if (pass == 0 && progress.done > 0 && timer.seconds() > deadline) break;
      OpenGroup group = std::move(waiting);
      progress.done += std::ssize(group.cases);
      progress.share += group.cost() / total_cost;
      if (pass == 0 && schedule.tracker != nullptr) {
        schedule.tracker->prepare(group.record);
        group.cases = judge_group(group.record, schedule.limits).pending;
      }
      const double spacing = kSpacingSeconds / (pass <= kSpacedPasses ? 1 : 3);
      if (const double wait = group.measured_at + spacing - timer.seconds(); wait > 0)
        timer.sleep(wait);
      group.measured_at = timer.seconds();
      if (!group.cases.empty()) {
        std::vector<Outcome> outcomes = windows.measure(
            *process, {group.cases, pass, effort_for(schedule, pass, group.cases, random())});
        const double yardstick = pass > 0 ? timer.yardstick() : 0;
        for (Outcome& outcome : outcomes) outcome.trial.yardstick_ns = yardstick;
        group.record.add(group.cases, outcomes);
        audit_regions(subject, group.record, schedule.processes, schedule.limits.omp_tolerance);
      }
      const GroupVerdicts verdicts = judge_group(group.record, schedule.limits);
      report(verdicts);

      group.cases = verdicts.pending;
      if (!group.cases.empty()) {
        const double owed = kLooksToSettle * (timer.seconds() - group.measured_at);
        deadline -= 2 * owed;
        progress.later_seconds += owed;
        open.push_back(std::move(group));
      }
      schedule.progress(progress);
    }
  }
}

results::Run measure(const Subject& subject, std::vector<GroupRecord> groups,
                     const Schedule& schedule) {
  results::Run run;
  measure(subject, std::move(groups), schedule, [&](const GroupVerdicts& verdicts) {
    if (!verdicts.pending.empty()) return;
    run.cases.insert(run.cases.end(), verdicts.cases.begin(), verdicts.cases.end());
    if (verdicts.decision) run.decisions.push_back(*verdicts.decision);
  });
  return run;
}

}  // namespace opbench::harness

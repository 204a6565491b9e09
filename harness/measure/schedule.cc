#include "harness/measure/schedule.h"

#include <memory>
#include <random>

#include "harness/measure/counting.h"
#include "harness/measure/shared_evidence.h"
#include "harness/regions/audit.h"
#include "results/judge/estimate.h"

namespace opbench::harness {
namespace {

// A shared machine's speed changes about once a second, so a group's first looks are that far
// apart.
constexpr double kSpacingSeconds = 1;
constexpr int kSpacedLooks = 4;
// Settling a suspect takes about this many times as long as its last measurement. A budget sets
// twice that aside, so that it is seldom overrun.
constexpr double kLooksToSettle = 4;
// A process rechecks for this long, or for a tenth of the time that all rechecks have taken. Its
// first look pays for its start, and so may take only a tenth of it.
constexpr double kRecheckSeconds = 4;
constexpr double kRecheckParts = 10;

struct OpenGroup {
  GroupRecord record;
  std::vector<JobCase> cases;  // These are still pending.
  int looks = 0;
  double measured_at = -kSpacingSeconds;
  double look_seconds = 0;  // The latest look took this long.
  double change = 0;        // This is the logarithm of the worst ratio among the pending cases.
  bool is_led = false;  // A sibling's change is larger, and its verdict may spare this some looks.

  double cost() const { return expected_cost(cases[0].id.params, cases.size()); }
};

// A threshold below the usual one earns up to three times the rounds.
Effort effort_for(const Schedule& schedule, int look, const std::vector<JobCase>& cases,
                  std::uint64_t seed) {
  const double tolerance = schedule.limits.omp_tolerance;
  Effort effort = look == 0 ? Effort{.omp_tolerance = tolerance, .seed = seed}
                            : Effort{tolerance, 10, 80, 1e9, seed};
  const double threshold = std::ranges::min(cases, {}, &JobCase::threshold).threshold;
  effort.max_rounds *= static_cast<std::size_t>(
      std::lround(std::clamp(results::Limits().threshold / threshold, 1.0, 3.0)));
  return effort;
}

// A case that is not steady has no ratio before its windows are long, so its samples stand in.
double worst_change(const GroupVerdicts& verdicts) {
  std::optional<double> worst;
  for (const CaseResult& result : verdicts.cases) {
    if (result.verdict != Verdict::kInconclusive || result.trials.empty()) continue;
    const results::Trial& latest = result.trials.back();
    if (!result.ratio && latest.baseline.values.empty()) continue;
    const results::Interval ratio =
        result.ratio ? *result.ratio
                     : results::paired_ratio(latest.candidate.values, latest.baseline.values);
    worst = std::max(worst.value_or(0), ratio.estimate);
  }
  return std::log(worst.value_or(1));
}

class Scheduler {
 public:
  using Report = std::function<void(const GroupVerdicts&)>;

  Scheduler(const Subject& subject, std::vector<GroupRecord> groups, const Schedule& schedule,
            const Report& report)
      : subject_(subject), schedule_(schedule), report_(report), shared_(subject, groups) {
    for (GroupRecord& record : groups) {
      auto cases = judge_group(record, schedule.limits).pending;
      open_.push_back({std::move(record), std::move(cases)});
    }
    if (schedule.tracker != nullptr) schedule.tracker->free_gpu = [this] { renew_process(); };
  }

  void look_at_all() {
    if (open_.empty()) return;
    double deadline = now() + schedule_.budget_seconds;
    Progress progress{.total = open_cases()};
    double total_cost = 0;
    for (const OpenGroup& group : open_) total_cost += group.cost();
    schedule_.progress(progress);
    renew_process();
    for (OpenGroup& waiting : std::exchange(open_, {})) {
      if (progress.done > 0 && now() > deadline) break;
      OpenGroup group = std::move(waiting);
      progress.done += std::ssize(group.record.cases);
      progress.share += group.cost() / total_cost;
      if (schedule_.tracker != nullptr) {
        schedule_.tracker->prepare(group.record);
        group.cases = judge_group(group.record, schedule_.limits).pending;
      }
      look_at(group);
      if (!group.cases.empty()) {
        const double owed = kLooksToSettle * group.look_seconds;
        deadline -= 2 * owed;
        progress.later_seconds += owed;
        open_.push_back(std::move(group));
      }
      schedule_.progress(progress);
    }
  }

  // Each process takes the most urgent groups, so those are settled long before the rest.
  void recheck() {
    if (open_.empty()) return;
    const double start = now();
    Progress progress{.stage = Progress::Stage::kRechecking, .total = open_cases()};
    schedule_.progress(progress);
    while (!open_.empty()) {
      put_urgent_first();
      renew_process();
      const double began = now();
      double seconds = std::max(kRecheckSeconds, (began - start) / kRecheckParts);
      for (bool is_first = true; OpenGroup & group : open_) {
        if (now() > began + seconds) break;
        if (shared_.tell_of_siblings(group.record)) judge(group);
        if (group.cases.empty()) continue;
        look_at(group);
        if (std::exchange(is_first, false))
          seconds = std::max(seconds, kRecheckParts * group.look_seconds);
      }
      std::erase_if(open_, [](const OpenGroup& group) { return group.cases.empty(); });
      progress.done = progress.total - open_cases();
      progress.share = (now() - start) / (now() - start + seconds_owed());
      schedule_.progress(progress);
    }
  }

 private:
  double now() const { return schedule_.timer.seconds(); }
  void renew_process() { process_ = open_process(subject_, schedule_.processes); }

  std::int64_t open_cases() const {
    std::int64_t count = 0;
    for (const OpenGroup& group : open_) count += std::ssize(group.record.cases);
    return count;
  }

  double seconds_owed() const {
    double owed = 0;
    for (const OpenGroup& group : open_) owed += kLooksToSettle * group.look_seconds;
    return owed;
  }

  // Losses come before gains, one group of each kernel before its siblings, and then the largest.
  void put_urgent_first() {
    const auto rank = [](const OpenGroup& group) {
      return std::tuple(group.change < 0, group.is_led, -std::abs(group.change));
    };
    for (OpenGroup& group : open_) group.is_led = false;
    std::ranges::stable_sort(open_, {}, rank);
    std::set<std::pair<std::string, bool>> led;
    for (OpenGroup& group : open_)
      group.is_led =
          !led.emplace(shared_.kernel_of(group.record.cases[0]), group.change < 0).second;
    std::ranges::stable_sort(open_, {}, rank);
  }

  void look_at(OpenGroup& group) {
    const double spacing = kSpacingSeconds / (group.looks <= kSpacedLooks ? 1 : 3);
    if (const double wait = group.measured_at + spacing - now(); wait > 0)
      schedule_.timer.sleep(wait);
    group.measured_at = now();
    if (!group.cases.empty()) {
      std::vector<Outcome> outcomes = shared_.measure(
          *process_,
          {group.cases, group.looks, effort_for(schedule_, group.looks, group.cases, random_())});
      const double yardstick = group.looks > 0 ? schedule_.timer.yardstick() : 0;
      for (Outcome& outcome : outcomes) outcome.trial.yardstick_ns = yardstick;
      group.record.add(group.cases, outcomes);
      audit_regions(subject_, group.record, schedule_.processes, schedule_.limits.omp_tolerance);
    }
    ++group.looks;
    judge(group);
    group.look_seconds = now() - group.measured_at;
  }

  void judge(OpenGroup& group) {
    const GroupVerdicts verdicts = judge_group(group.record, schedule_.limits);
    report_(verdicts);
    shared_.learn(group.record, verdicts);
    group.cases = verdicts.pending;
    group.change = worst_change(verdicts);
  }

  const Subject& subject_;
  const Schedule& schedule_;
  const Report& report_;
  SharedEvidence shared_;
  std::mt19937_64 random_{std::random_device{}()};
  std::vector<OpenGroup> open_;
  std::unique_ptr<Process> process_;
};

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
  Scheduler scheduler(subject, std::move(groups), schedule, report);
  scheduler.look_at_all();
  scheduler.recheck();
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

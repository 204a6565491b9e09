#include "harness/measure/schedule.h"

#include <memory>
#include <random>

#include "harness/measure/counting.h"
#include "harness/measure/forecast.h"
#include "harness/measure/lanes.h"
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
// The lanes are given this many windows each at a time, from at most this many groups.
constexpr std::size_t kWindowsForALane = 4;
constexpr std::size_t kGroupsForALane = 64;

struct OpenGroup {
  GroupRecord record;
  std::vector<JobCase> cases;  // These are still pending.
  int looks = 0;
  double measured_at = -kSpacingSeconds;
  double look_seconds = 0;  // The latest look took this long.
  double change = 0;        // This is the logarithm of the worst ratio among the pending cases.
  bool is_led = false;  // A sibling's change is larger, and its verdict may spare this some looks.
  std::map<std::string, Outcome> of_lanes = {};  // These cases have had their next window.
  Forecast::Entry forecast = {};
  double ahead_seconds = 0;  // This much was done ahead for its next look.

  bool has_had_window(const JobCase& item) const {
    const auto found = of_lanes.find(item.id.name);
    return found != of_lanes.end() && (found->second.status == Outcome::Status::kFailed ||
                                       found->second.trial.window_ns == item.window_ns);
  }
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
      : subject_(subject),
        schedule_(schedule),
        report_(report),
        shared_(subject, groups),
        lanes_(subject, schedule.processes, schedule.cpus, groups) {
    for (GroupRecord& record : groups) {
      auto cases = judge_group(record, schedule.limits).pending;
      open_.push_back({std::move(record), std::move(cases)});
    }
    if (schedule.tracker != nullptr) schedule.tracker->free_gpu = [this] { renew_process(); };
  }

  void look_at_all() {
    if (open_.empty()) return;
    const double start = now();
    double deadline = start + schedule_.budget_seconds;
    Progress progress{.total = open_cases()};
    Forecast forecast;
    for (OpenGroup& group : open_) group.forecast = forecast.expect(group.cases);
    schedule_.progress(progress);
    renew_process();
    std::vector<OpenGroup> waiting = std::exchange(open_, {});
    for (std::size_t i = 0, ready = 0; i < waiting.size() && (i == 0 || now() <= deadline); ++i) {
      if (i == ready) ready += look_ahead(std::span(waiting).subspan(i));
      OpenGroup group = std::move(waiting[i]);
      progress.done += std::ssize(group.record.cases);
      look_at(group);
      const double owed = seconds_owed(group);
      deadline -= 2 * owed;
      // Unless code has changed, most doubts end with one more look, and that needs no window.
      const bool is_suspect = std::ranges::any_of(group.cases, &JobCase::compares_windows);
      forecast.note(group.forecast, group.look_seconds, is_suspect ? owed : owed / kLooksToSettle);
      if (!group.cases.empty()) open_.push_back(std::move(group));
      progress.share = (now() - start) / (now() - start + forecast.seconds_left());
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
      bool is_first = true;
      for (std::size_t i = 0, ready = 0; i < open_.size() && now() <= began + seconds; ++i) {
        if (i == ready) ready += look_ahead(std::span(open_).subspan(i));
        OpenGroup& group = open_[i];
        hear_of_siblings(group);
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

  void renew_process() {
    process_ = open_process(subject_, schedule_.processes);
    lanes_.renew();
  }

  std::int64_t open_cases() const {
    std::int64_t count = 0;
    for (const OpenGroup& group : open_) count += std::ssize(group.record.cases);
    return count;
  }

  static double seconds_owed(const OpenGroup& group) {
    return group.cases.empty() ? 0 : kLooksToSettle * group.look_seconds;
  }

  double seconds_owed() const {
    double owed = 0;
    for (const OpenGroup& group : open_) owed += seconds_owed(group);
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

  void hear_of_siblings(OpenGroup& group) {
    if (group.looks > 0 && shared_.tell_of_siblings(group.record)) judge(group);
  }

  Job job_for(const OpenGroup& group) {
    Job job{group.cases, group.looks, effort_for(schedule_, group.looks, group.cases, random_())};
    if (group.change < 0) shared_.spare_checks_of_gain(job);
    return job;
  }

  // Readies the first of these groups for their next looks, and returns how many. Those of their
  // windows that need only one core are taken now, side by side.
  std::size_t look_ahead(std::span<OpenGroup> groups) {
    groups =
        groups.first(std::clamp<std::size_t>(kGroupsForALane * lanes_.size(), 1, groups.size()));
    std::vector<Job> jobs;
    std::vector<OpenGroup*> owners;
    std::set<SharedEvidence::WindowKind> kinds;
    std::size_t count = 0;
    while (count < groups.size() &&
           (count == 0 || jobs.size() < kWindowsForALane * lanes_.size())) {
      OpenGroup& group = groups[count++];
      if (const double start = now(); group.looks == 0 && schedule_.tracker != nullptr) {
        schedule_.tracker->prepare(group.record);
        group.cases = judge_group(group.record, schedule_.limits).pending;
        group.ahead_seconds = now() - start;
      }
      hear_of_siblings(group);
      if (group.cases.empty()) continue;
      const auto is_taken = [&](const JobCase& item) { return lanes_.takes(group.record, item); };
      Job job = job_for(group);
      const auto kind = shared_.spare_windows(job, is_taken);
      for (const JobCase& item : job.cases) {
        if (item.window_ns == 0 || !is_taken(item) || group.has_had_window(item) ||
            (item.is_window_optional && !kinds.insert(kind.value()).second))
          continue;
        jobs.push_back({{item}, job.process + 1, {.seed = random_()}});
        owners.push_back(&group);
      }
    }
    if (jobs.size() < 2) return count;
    const double start = now();
    process_->rest();
    for (std::size_t i = 0; Outcome & outcome : lanes_.measure(jobs)) {
      owners[i]->ahead_seconds += (now() - start) / static_cast<double>(jobs.size());
      if (outcome.status != Outcome::Status::kSkipped && outcome.baseline_problem.empty())
        owners[i]->of_lanes[jobs[i].cases[0].id.name] = std::move(outcome);
      ++i;
    }
    return count;
  }

  std::vector<Outcome> measure(OpenGroup& group) {
    Job job = job_for(group);
    shared_.spare_windows(job, [&](const JobCase& item) { return group.has_had_window(item); });
    Job rest = job;
    for (JobCase& item : rest.cases) {
      if (group.has_had_window(item)) item.window_ns = 0;
    }
    std::vector<Outcome> outcomes = process_->measure(rest);
    for (std::size_t i = 0; const JobCase& item : job.cases) {
      Outcome& outcome = outcomes[i++];
      if (outcome.status != Outcome::Status::kTimed || !group.has_had_window(item)) continue;
      const Outcome& of_lane = group.of_lanes.at(item.id.name);
      if (of_lane.status == Outcome::Status::kFailed) {
        outcome = of_lane;
      } else {
        add_whole_look(outcome.trial, of_lane.trial);
      }
    }
    group.of_lanes.clear();
    shared_.note_windows(job, outcomes);
    return outcomes;
  }

  void look_at(OpenGroup& group) {
    const double spacing = kSpacingSeconds / (group.looks <= kSpacedLooks ? 1 : 3);
    if (const double wait = group.measured_at + spacing - now(); wait > 0)
      schedule_.timer.sleep(wait);
    group.measured_at = now();
    if (!group.cases.empty()) {
      std::vector<Outcome> outcomes = measure(group);
      const double yardstick = group.looks > 0 ? schedule_.timer.yardstick() : 0;
      for (Outcome& outcome : outcomes) outcome.trial.yardstick_ns = yardstick;
      group.record.add(group.cases, outcomes);
      audit_regions(subject_, group.record, schedule_.processes, schedule_.limits.omp_tolerance);
    }
    ++group.looks;
    judge(group);
    group.look_seconds = now() - group.measured_at + std::exchange(group.ahead_seconds, 0);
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
  Lanes lanes_;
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

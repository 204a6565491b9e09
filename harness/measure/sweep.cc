#include "harness/measure/sweep.h"

#include <memory>
#include <random>

#include "harness/measure/counting.h"
#include "harness/measure/shared_evidence.h"
#include "harness/regions/audit.h"
#include "results/judge/crossover.h"

namespace opbench::harness {
namespace {

// Someone is waiting, and long calls need few rounds to tell the modes apart.
constexpr std::int64_t kLongFromElements = 1 << 19;

// What a fork costs changes from second to second on a shared machine. So a size at which the modes
// are this close gets several looks, some time apart.
constexpr double kCloseSpeedup = 1.6;
constexpr int kCloseLooks = 3;
constexpr double kSecondsBetweenLooks = 0.4;

// A sweeper measures sizes in one process.
class Sweeper {
 public:
  Sweeper(const Subject& subject, const Schedule& schedule, const std::vector<Group>& groups)
      : subject_(subject),
        schedule_(schedule),
        process_(open_process(subject, schedule.processes)),
        shared_(subject, pair_cases(groups, {})) {}

  // `done` is called after the first look at each size.
  results::Run measure(const std::vector<Group>& sizes,
                       const std::function<void(const Group&)>& done) {
    std::vector<GroupRecord> records = pair_cases(sizes, {});
    std::vector<GroupRecord*> close;
    for (std::size_t i = 0; GroupRecord & record : records) {
      look_at(record, judge_group(record, schedule_.limits).pending, 0);
      audit_regions(subject_, record, schedule_.processes, schedule_.limits.omp_tolerance);
      if (is_close(record)) close.push_back(&record);
      done(sizes[i++]);
    }
    for (int look = 1; look < kCloseLooks && !close.empty(); ++look) {
      schedule_.timer.sleep(kSecondsBetweenLooks);
      for (GroupRecord* record : close) {
        std::vector<JobCase> cases;
        for (const results::CaseRecord& c : record->cases) cases.push_back({c.id});
        look_at(*record, cases, look);
      }
    }
    results::Run run;
    for (const GroupRecord& record : records) add_verdicts(record, run);
    return run;
  }

 private:
  void look_at(GroupRecord& record, const std::vector<JobCase>& cases, int look) {
    const bool is_long = cases[0].id.params.elements() >= kLongFromElements;
    Job job{cases,
            look,
            {.min_rounds = is_long ? 3U : 15U,
             .max_rounds = 15,
             .budget_ns = 2e7,
             .seed = std::random_device()()}};
    shared_.spare_windows(job);
    std::vector<Outcome> outcomes = process_->measure(job);
    // Trouble with the cores often passes at once, so a short case gets a second try.
    if (!is_long && !outcomes[0].trial.distrust.empty()) outcomes = process_->measure(job);
    shared_.note_windows(job, outcomes);
    record.add(job.cases, outcomes);
  }

  bool is_close(const GroupRecord& record) const {
    const auto decision = judge_group(record, schedule_.limits).decision;
    if (!decision || !decision->success || record.cases.size() < 2) return false;
    const double speedup = decision->never_ns / decision->always_ns;
    return speedup < kCloseSpeedup && speedup > 1 / kCloseSpeedup;
  }

  void add_verdicts(const GroupRecord& record, results::Run& run) const {
    GroupVerdicts verdicts = judge_group(record, schedule_.limits);
    std::ranges::move(verdicts.cases, std::back_inserter(run.cases));
    if (!verdicts.decision) return;
    results::Decision& decision = run.decisions.emplace_back(*verdicts.decision);
    if (verdicts.pending.empty() || decision.verdict != results::Ruling::kInconclusive) return;
    const std::string& distrust = record.cases[0].latest.trial.distrust;
    decision.note = distrust.empty() ? "a sweep confirms nothing; `opbench run` does" : distrust;
  }

  const Subject& subject_;
  const Schedule& schedule_;
  std::unique_ptr<Process> process_;
  SharedEvidence shared_;
};

// Returns more sizes around the switches of a kernel's curves.
std::vector<Group> closer_sizes(const Group& example, const results::Run& run) {
  std::vector<Group> sizes;
  for (const results::Curve& curve : curves_of(run)) {
    for (const std::int64_t length : refinements(curve)) {
      for (Case& c : sizes.emplace_back(example))
        c = case_of(c.params.with("shape", std::to_string(length)));
    }
  }
  return sizes;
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
  Progress progress{.total = std::ssize(cases_of(groups))};
  Sweeper sweeper(subject, schedule, groups);
  schedule.progress(progress);
  for (const std::vector<Group>& sizes : by_kernel(groups)) {
    results::Run run = sweeper.measure(sizes, [&](const Group& group) {
      progress.done += std::ssize(group);
      progress.share = static_cast<double>(progress.done) / static_cast<double>(progress.total);
      schedule.progress(progress);
    });
    const results::Run added =
        sweeper.measure(closer_sizes(sizes[0], run), [](const Group& /*group*/) {});
    // A kernel may take only some lengths, and nobody asked for these.
    for (const results::Decision& decision : added.decisions) {
      run.decisions.push_back(decision);
      std::ranges::copy_if(added.cases, std::back_inserter(run.cases), [&](const CaseResult& c) {
        return c.params["shape"] == decision.params["shape"];
      });
    }
    report(run);
  }
}

}  // namespace opbench::harness

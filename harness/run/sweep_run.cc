#include "harness/run/sweep_run.h"

#include <algorithm>
#include <map>
#include <random>

#include "harness/run/shelf.h"
#include "harness/run/worker_bench.h"
#include "harness/system/machine.h"
#include "results/judge/crossover.h"
#include "results/store/reader.h"
#include "results/store/schema.h"
#include "results/store/writer.h"

namespace opbench::harness {
namespace {

// Someone is waiting, and long calls need few rounds to tell the modes apart.
constexpr std::int64_t kLongFromElements = 1 << 19;

class Sweep {
 public:
  Sweep(const RunRequest& request, const Contender& library, const results::RunInfo& info)
      : request_(request),
        bench_(library.file, workers_for(request, info)),
        progress_{.total = info.planned_cases} {
    request.progress(progress_);
  }

  // The groups are one kernel's.
  results::Run measure(const std::vector<Group>& groups) {
    results::Run run;
    for (const Group& group : groups) {
      look_at(group, run);
      progress_.done += std::ssize(group.modes);
      progress_.share = static_cast<double>(progress_.done) / static_cast<double>(progress_.total);
      request_.progress(progress_);
    }
    for (const results::Curve& curve : curves_of(run)) {
      for (const std::int64_t length : refinements(curve)) {
        Group group = groups[0];
        group.axes.shape = std::to_string(length);
        group.axes.elements = length;
        results::Run added;
        look_at(group, added);
        // A kernel may take only some lengths, and nobody asked for this one.
        if (added.decisions.empty()) continue;
        std::ranges::move(added.cases, std::back_inserter(run.cases));
        run.decisions.push_back(added.decisions[0]);
      }
    }
    return run;
  }

 private:
  void look_at(const Group& group, results::Run& run) {
    GroupRecord record(group, [](const Axes& /*axes*/) { return Pairing{}; });
    const bool is_long = group.axes.elements >= kLongFromElements;
    Job job{
        group.axes,
        record.judge(request_.limits).pending,
        0,
        {.min_rounds = is_long ? 3U : 15U, .max_rounds = 15, .budget_ns = 2e7, .seed = random_()}};
    std::vector<Outcome> outcomes = bench_.measure(job);
    // Doubt about the cores often passes at once.
    if (!is_long && !outcomes[0].trial.distrust.empty()) outcomes = bench_.measure(job);
    record.add(job.cases, outcomes);
    GroupVerdicts verdicts = record.judge(request_.limits);
    std::ranges::move(verdicts.cases, std::back_inserter(run.cases));
    if (!verdicts.decision) return;
    results::Decision& decision = run.decisions.emplace_back(*verdicts.decision);
    if (verdicts.pending.empty()) return;
    const std::string& distrust = outcomes[0].trial.distrust;
    decision.note = distrust.empty() ? "a sweep confirms nothing; `opbench run` does" : distrust;
  }

  const RunRequest& request_;
  WorkerBench bench_;
  Progress progress_;
  std::mt19937_64 random_{std::random_device()()};
};

std::vector<std::vector<Group>> by_kernel(const std::vector<Group>& groups) {
  std::vector<std::vector<Group>> kernels;
  std::map<std::string, std::size_t> places;
  for (const Group& group : groups) {
    const auto [place, is_new] = places.emplace(kernel_name(group.axes), kernels.size());
    (is_new ? kernels.emplace_back() : kernels[place->second]).push_back(group);
  }
  return kernels;
}

}  // namespace

results::Run run_sweep(const RunRequest& request) {
  const double started_ns = steady_ns();
  results::check_database(request.database);
  const Workload workload =
      plan_workload(request.target, request.workers, available_memory_bytes());
  Contender library = make_contender(request.target.library, workload.library);

  Ledger ledger(request.database, request.say);
  results::Database& database = ledger.database();
  Shelf(database, this_account(), false).keep(library);
  results::RunInfo info = describe_run(request, library, request.target.library, workload.groups);
  info.command = "sweep";
  info.planned_cases = std::ssize(cases_of(workload.groups));
  results::RunWriter writer(database, info);
  Sweep sweep(request, library, info);
  for (const std::vector<Group>& groups : by_kernel(workload.groups)) {
    const results::Run part = sweep.measure(groups);
    ledger.store([&] { writer.write(part.cases, part.decisions); });
  }
  writer.finish((steady_ns() - started_ns) / 1e9);
  return read_run(database, writer.number());
}

}  // namespace opbench::harness

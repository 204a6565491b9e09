#include "harness/subjects/library/calls/job_runner.h"

#include <unistd.h>

#include <algorithm>

#include <fmt/format.h>

#include "harness/process/census.h"
#include "harness/subjects/library/calls/speed_limit.h"
#include "harness/subjects/library/calls/verification.h"
#include "results/judge/estimate.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

// A call on fewer bytes than this is short enough to repeat, even where nothing is timed.
constexpr std::int64_t kSmallCallBytes = 1 << 20;
// A call this short does nothing.
constexpr double kEmptyCallNs = 20;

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

// Later calls may run other code than the first, so an arm makes a turn's worth.
void repeat(KernelArm& arm) {
  const double end = steady_ns() + kLocalTurnNs;
  for (std::int64_t calls = 1; calls == 1 || steady_ns() < end; calls *= 2) arm.kernel().run(calls);
}

KernelArm& candidate_of(ArmPair& pair) { return dynamic_cast<KernelArm&>(*pair.candidate); }

}  // namespace

JobRunner::JobRunner(const LoadedLibrary& library, LazyGpu& gpu, int usable_cpus,
                     std::function<void(Culprit)> announce)
    : library_(library),
      gpu_(gpu),
      announce_(std::move(announce)),
      usable_cpus_(usable_cpus),
      cores_(library, usable_cpus) {}

const LoadedLibrary& JobRunner::baseline(const BuildFile& file) {
  return baselines_.try_emplace(file.path, file, true).first->second;
}

std::vector<Outcome> JobRunner::measure_in(Session& session, const Job& job) {
  const bool wants_team = job.cases.size() > 1 || job.cases[0].id.params["mode"] != "never";
  session.ready_team(cores_, wants_team);
  std::vector<ArmPair> pairs;
  for (int i = 0; const JobCase& item : job.cases) {
    const auto arm_of = [&](bool is_baseline) {
      const auto load = [=, this, &item]() -> const LoadedLibrary& {
        return is_baseline && !item.identical ? baseline(*item.baseline) : library_;
      };
      const Case& c = is_baseline ? item.baseline_id() : item.id;
      return std::make_unique<KernelArm>(session, c.params, load, [=, this] {
        announce_({i, is_baseline});
      });
    };
    pairs.push_back(
        {item, item.id.params["mode"], arm_of(false), item.baseline ? arm_of(true) : nullptr});
    ++i;
  }
  const int asked = std::stoi(session.params["threads"]);
  const int team = asked > 0 ? asked : library_.description().openmp_threads;
  const bool has_team =
      wants_team && session.info.parallel && !session.info.has_pool && session.gpu == nullptr;
  const int granted = has_team ? cores_.granted(team) : 0;
  std::vector<Outcome> outcomes = time_pairs(pairs, job.effort);
  for (Outcome& outcome : outcomes) {
    outcome.trial.process = job.process;
    outcome.bytes = bytes_moved(session.operands.tensors());
  }
  if (job.effort.max_rounds > 0) describe(session, pairs, outcomes);
  for (ArmPair& pair : pairs) {
    if (pair.candidate && job.effort.max_rounds == 0 &&
        bytes_moved(session.operands.tensors()) < kSmallCallBytes)
      repeat(candidate_of(pair));
  }
  if (has_team && cores_.granted(team) != granted) {
    for (Outcome& outcome : outcomes)
      outcome.trial.distrust = "the OpenMP runtime changed the team's size";
  }
  for (std::size_t i = 0; job.effort.max_rounds > 0 && i < pairs.size(); ++i)
    refute(session, pairs[i], static_cast<int>(i), job.process == 0, outcomes[i]);
  return outcomes;
}

// Fails a timed case whose speed is impossible, or whose kernel is wrong at another size or on
// other data. That is tried once for each kernel and mode, and last, so that it disturbs no timing.
void JobRunner::refute(const Session& session, ArmPair& pair, int index, bool is_first,
                       Outcome& outcome) {
  if (outcome.status != Outcome::Status::kTimed) return;
  const auto doubt_speed = [&](Arm* arm, const results::Series& series) -> std::string {
    if (arm == nullptr || series.values.empty()) return "";
    const double ns = results::median(series.values);
    // Nothing says how much a kernel moves that fills no output.
    if (dynamic_cast<KernelArm&>(*arm).has_scalar_result() && ns > kEmptyCallNs) return "";
    return find_impossible_speed(session.operands.tensors(), ns,
                                 session.gpu == nullptr ? usable_cpus_ : 0);
  };
  std::string problem = doubt_speed(pair.candidate.get(), outcome.trial.candidate);
  if (problem.empty() && is_first) {
    const Parameters& params = pair.item.id.params;
    const auto [known, is_new] = mismatches_.try_emplace(kernel_name(params) + '/' + pair.mode);
    if (is_new)
      known->second = verify_briefly(library_, gpu_, params, [&] {
        announce_({index, false, true});
      });
    if (!known->second.empty()) problem = "wrong output " + known->second;
  }
  if (!problem.empty()) {
    outcome = {Outcome::Status::kFailed, problem};
  } else if (problem = doubt_speed(pair.baseline.get(), outcome.trial.baseline); !problem.empty()) {
    outcome.baseline_problem = problem;
    outcome.trial.baseline = {};
  }
}

// An idle team would seem to work, so it ends first. That is why this comes after the timing.
void JobRunner::count_threads(const Session& session, Arm* arm, std::int64_t calls,
                              results::Series& series) {
  auto* own = dynamic_cast<KernelArm*>(arm);
  if (own == nullptr || session.gpu != nullptr || session.info.has_pool ||
      (session.info.parallel && own->kernel().threads_used() != OPBENCH_THREADS_UNKNOWN))
    return;
  cores_.disband();
  await_other_threads();
  Census census(getpid());
  own->run({.calls = calls, .warms = false});
  census.look();
  series.threads = census.threads();
}

// A library reports the threads that it asked for, which are cut to those that it was granted.
void JobRunner::describe(Session& session, std::vector<ArmPair>& pairs,
                         std::vector<Outcome>& outcomes) {
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    results::Trial& trial = outcomes[i].trial;
    count_threads(session, pairs[i].candidate.get(), trial.iterations, trial.candidate);
    count_threads(session, pairs[i].baseline.get(), trial.iterations, trial.baseline);
  }
  int team = 1;
  bool was_busy = false;
  for (const Outcome& outcome : outcomes) {
    team = std::max({team, outcome.trial.candidate.threads, outcome.trial.baseline.threads});
    was_busy = was_busy || !outcome.trial.distrust.empty();
  }
  if (session.info.parallel && !session.info.has_pool) team = cores_.granted(team);
  const std::string doubt = session.gpu == nullptr ? cores_.distrust(team, was_busy) : "";
  announce_({});
  const Tensors& tensors = session.operands.tensors();
  std::optional<double> copy_ns;
  for (std::size_t i = 0; Outcome & outcome : outcomes) {
    ArmPair& pair = pairs[i++];
    if (outcome.status != Outcome::Status::kTimed) continue;
    for (results::Series* series : {&outcome.trial.candidate, &outcome.trial.baseline})
      series->threads = std::min(series->threads, team);
    if (!copy_ns) copy_ns = session.executor->time_copy(session.params["cache"] == "cold");
    outcome.copy_ns = copy_ns;
    outcome.trial.distrust = doubt;
    outcome.route = candidate_of(pair).kernel().route();
    outcome.bytes = bytes_moved(tensors);
    outcome.roofline = ceilings_.place(session.params, tensors.layout, outcome.bytes,
                                       outcome.trial.candidate.threads);
    if (pair.mode == "auto" && team > 1)
      outcome.tuner_view = tuner_view(candidate_of(pair).kernel());
  }
}

ArmReply JobRunner::take_step(const ArmOrder& order) try {
  if (order.step == ArmOrder::Step::kPrepare) {
    Session& session =
        lone_session_.emplace(library_, order.params.with("mode", ""), workspace_, gpu_);
    session.ready_team(cores_, order.params["mode"] != "never");
    lone_arm_
        .emplace(
            session, order.params, [this]() -> const LoadedLibrary& { return library_; },
            [this] { announce_({}); })
        .prepare(order.turn.placement);
  }
  KernelArm& arm = lone_arm_.value();
  ArmReply reply{.outcome = {}, .reports_threads = lone_session_.value().info.parallel};
  if (order.step == ArmOrder::Step::kCalibrate) reply.sample = arm.calibrate(order.turn);
  if (order.step == ArmOrder::Step::kSample) reply.sample = arm.sample(order.turn);
  if (order.step == ArmOrder::Step::kRun) reply.sample = arm.run(order.turn);
  if (order.step == ArmOrder::Step::kPrepare) reply.outcome.sketch = arm.details.sketch;
  if (order.step == ArmOrder::Step::kSketch) reply.outcome.sketch = arm.sketch();
  if (order.step == ArmOrder::Step::kConclude) arm.conclude();
  reply.threads = arm.threads;
  return reply;
} catch (const std::exception& error) {
  pass_on_fault(error);
  return {outcome_of(error)};
}

std::vector<Outcome> JobRunner::measure(const Job& job) {
  std::vector<Outcome> outcomes;
  try {
    announce_({});
    Session session(library_, job.cases[0].id.params.with("mode", ""), workspace_, gpu_);
    outcomes = measure_in(session, job);
  } catch (const std::exception& error) {
    pass_on_fault(error);
    outcomes.assign(job.cases.size(), outcome_of(error));
  }
  const auto went_wrong = [](const Outcome& outcome) {
    return outcome.status == Outcome::Status::kFailed || !outcome.baseline_problem.empty();
  };
  if (std::ranges::any_of(outcomes, went_wrong)) workspace_.discard();
  return outcomes;
}

}  // namespace opbench::harness

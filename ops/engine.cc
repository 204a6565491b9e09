#include "opbench/ops/engine.h"

#include "opbench/ops/tuning/wakeups.h"

namespace opbench::ops {

// OpenMP keeps a team for each thread that forks. A short call reads the clock only once.
void Plan::run_on_team() {
  threads_used_ = 1;
  thread_local Wakeups wakeups;
  const bool may_decline = gain_ns_ < Wakeups::most_wakeup_ns(team_);
  const double start = may_decline ? now_ns() : 0;
  using enum Wakeups::Choice;
  const auto choice =
      may_decline && !wakeups.has_just_joined(start) ? wakeups.choose(start, gain_ns_) : kFork;
  if (choice == kStaySerial || !may_go_parallel()) return run_alone();
  if (choice == kTimeWakeup) wakeups.note_wakeup(start, time_wakeup(team_), team_);
  threads_used_ = threads_;
  task_->run(threads_);
  const bool was_short = gain_ns_ < Wakeups::kShortestPauseNs / 4 && wakeups.has_just_joined(start);
  wakeups.note_join(was_short ? start : now_ns());
}

Workload Plan::workload() const {
  Workload workload = task_->workload();
  workload.name = name_;
  workload.pass = pass_;
  return workload;
}

std::shared_ptr<Tuner> default_tuner() {
  const auto file = profile_in_environment();
  return file ? std::make_shared<Tuner>(load_profile(*file)) : std::make_shared<Tuner>();
}

Engine::Engine(const Settings& settings, std::shared_ptr<Tuner> tuner)
    : settings_(completed(settings)), tuner_(std::move(tuner)) {
  watch_forks();
}

Engine Engine::with(const Settings& settings) const {
  Engine other(settings, tuner_);
  other.onednn_ = onednn_;
  return other;
}

Mode Engine::auto_mode(const Workload& workload) const {
  const auto own = settings_.modes.find(workload.runner->binding().input);
  if (own != settings_.modes.end() && own->second != Mode::kAuto) return own->second;
  return *settings_.tuning ? Mode::kAuto : Mode::kAlways;
}

Plan Engine::plan(std::unique_ptr<Task> task, const Origin& origin) const {
  task->set_team(team());
  Plan plan(std::move(task), 1, origin);
  if (settings_.mode == Mode::kNever || !may_go_parallel()) return plan;
  plan.threads_ = team();
  if (settings_.mode == Mode::kAlways) return plan;
  const Workload workload = plan.workload();
  const Mode mode = auto_mode(workload);
  if (mode == Mode::kNever) plan.threads_ = 1;
  if (mode != Mode::kAuto) return plan;
  const Guidance guidance{settings_.policy, *settings_.weight_scale,
                          origin.twin ? &origin.twin : nullptr};
  plan.threads_ = tuner_->choose(workload, team(), guidance);
  if (plan.threads_ > 1 && workload.takes_whole_team) plan.threads_ = team();
  if (plan.threads_ > 1 && settings_.policy.rule == Policy::Rule::kOurs) {
    plan.team_ = team();
    plan.gain_ns_ = tuner_->gain_ns(workload, plan.threads_, team(), guidance);
  }
  return plan;
}

std::optional<Tuner::Estimate> Engine::estimate(const Plan& plan) const {
  const Workload workload = plan.workload();
  if (auto_mode(workload) != Mode::kAuto || settings_.policy.rule == Policy::Rule::kByGrain ||
      !may_go_parallel())
    return std::nullopt;
  return tuner_->estimate(workload, team(), {settings_.policy, *settings_.weight_scale});
}

}  // namespace opbench::ops

#include "harness/regions/forced_case.h"

#include <cmath>

#include "harness/subjects/apart.h"

namespace opbench::harness {
namespace {

constexpr double kLeastHangNs = 1e9;

}  // namespace

ForcedCase::ForcedCase(const Subject& subject, const BuildFile& file, JobCase item,
                       ProcessOptions options)
    : item_(std::move(item)) {
  options.tracer = &tracer_;
  options.dumps_core = false;
  options.heartbeat = [this, outer = options.heartbeat] {
    outer();
    watch_for_hang();
  };
  process_ = subject.open(file, options);
}

// Forcing can slow a step down by as much as it has threads. It hangs if no region ends for longer.
void ForcedCase::watch_for_hang() {
  if (!quiet_since_ns_) return;
  if (std::exchange(progress_, tracer_.progress()) != tracer_.progress())
    quiet_since_ns_ = steady_ns();
  if (steady_ns() - *quiet_since_ns_ > kLeastHangNs + (team_of(item_.id) + 1) * longest_step_ns_)
    throw Failure("it hung");
}

void ForcedCase::run_step(const Forcing& forcing, const std::function<void()>& step) try {
  const double began = steady_ns();
  const bool is_forced = forcing.order.force != Force::kNone;
  tracer_.give(forcing.order, forcing.marks);
  if (is_forced) quiet_since_ns_ = began;
  step();
  quiet_since_ns_.reset();
  if (!is_forced) longest_step_ns_ = std::max(longest_step_ns_, steady_ns() - began);
} catch (const Failure&) {
  quiet_since_ns_.reset();
  end_process();
  throw;
}

void ForcedCase::prepare(const Forcing& forcing) {
  run_step(forcing, [&] {
    if (!arm_) arm_ = process_->open_arm(item_);
    arm_->prepare(random_());
  });
}

std::map<pid_t, double> ForcedCase::waits() const {
  std::map<pid_t, double> waited;
  for (const pid_t thread : threads_of(tracer_.process()))
    waited[thread] = times_of(thread).waited_ns;
  return waited;
}

// The subject does not know of the threads that forcing starts, so they are placed and watched
// here.
TracedTurn ForcedCase::take_turn(const Forcing& forcing, double ns, double& call_ns) {
  if (!arm_) prepare({});
  TracedTurn turn;
  run_step(forcing, [&] {
    spread_threads(threads_of(tracer_.process()));
    std::map<pid_t, double> before = waits();
    tracer_.begin_turn();
    turn.sample =
        arm_->run({.calls = std::llround(std::clamp(ns / call_ns, 1.0, 1e7)), .warms = false});
    turn.log = tracer_.end_turn();
    turn.sample.waited_ns = 0;
    for (const auto& [thread, waited_ns] : waits())
      turn.sample.waited_ns = std::max(turn.sample.waited_ns, waited_ns - before[thread]);
  });
  call_ns = std::max(turn.sample.ns, 1.0);
  const double logged =
      static_cast<double>(turn.log.size()) / static_cast<double>(turn.sample.calls);
  turn.sample.ns = std::max(call_ns - logged * tracer_.overhead_ns(), call_ns / 10);
  return turn;
}

}  // namespace opbench::harness

#include "harness/subjects/program/stepped.h"

#include <cmath>

namespace opbench::harness {
namespace {

constexpr int kRepetitions = 2;

}  // namespace

void SteppedArm::reset_timer(std::int64_t most_steps) {
  tracer_.follow_timer(reads_clock_first_, most_steps);
}

// The last repetition shows an iteration best, unless the benchmark pauses its timer within it.
double SteppedArm::count_steps() {
  reset_timer(-1);
  const std::int64_t iterations = fresh_.run_briefly(kRepetitions);
  if (!timer_.is_off && !std::exchange(reads_clock_first_, true)) return count_steps();
  if (!timer_.is_off || timer_.intervals == 0) throw Failure("its timer cannot be followed");
  const bool pauses = timer_.intervals >= 2 * kRepetitions * iterations;
  const auto steps =
      static_cast<double>(pauses ? timer_.steps : timer_.steps - timer_.steps_before_interval);
  return steps / static_cast<double>(iterations * (pauses ? kRepetitions : 1));
}

// A whole short run lets the benchmark check its results, which an endless one never does.
void SteppedArm::prepare(std::uint64_t placement) {
  started_.reset();
  placement_ = placement;
  reset_timer(-1);
  if (steps_) return static_cast<void>(fresh_.run_briefly(1));
  fresh_.prepare(placement);
  steps_ = count_steps();
}

std::int64_t SteppedArm::iterations_in_steps() const {
  return std::llround(std::max(static_cast<double>(timer_.steps) / steps_.value(), 1.0));
}

bool SteppedArm::has_paused() {
  if (started_->child->receive_line()) return true;
  fresh_.read(*std::exchange(started_, nullptr), true);
  return false;
}

// A benchmark of a fixed length may end within a turn, which then has fewer calls.
Sample SteppedArm::run(const Turn& turn) {
  if (steps_ == 0) return {HUGE_VAL, turn.calls};
  if (has_manual_time_) {
    reset_timer(-1);
    return {fresh_.sample({.placement = placement_}).ns, iterations_in_steps()};
  }
  for (bool is_new = false; !is_new;) {
    is_new = !started_;
    if (is_new) {
      reset_timer(0);
      started_ = fresh_.start_endless({.placement = placement_});
      if (!has_paused()) break;
    }
    timer_.ns = 0;
    timer_.steps = 0;
    timer_.most_steps = std::llround(std::ceil(static_cast<double>(turn.calls) * steps_.value()));
    started_->child->send_line("");
    has_paused();
    if (timer_.steps > 0)
      return {timer_.ns * steps_.value() / static_cast<double>(timer_.steps),
              iterations_in_steps()};
  }
  throw Failure("it enters its regions in only some of its processes");
}

}  // namespace opbench::harness

#include "harness/pairing/window.h"

#include <algorithm>
#include <cmath>

#include "harness/pairing/disturbance.h"

namespace opbench::harness {
namespace {

// A shared core changes its speed by half within tens of milliseconds, so turns are short. Yet each
// must refill the caches, which hardly counts in a plain run's window, and perhaps wake a team.
constexpr double kTurns = 20;
constexpr double kTeamTurnNs = 10e6;
// A case that is mostly off the clock, as with cold caches, ends after this many lengths.
constexpr double kMostLengths = 4;

}  // namespace

void CallingArm::advance(Window& window, Turn turn) { window.fill(*this, turn); }

double Window::turn_ns(int threads) const {
  return std::max(length_ns_ / kTurns, threads > 1 || !is_shared_ ? kTeamTurnNs : 0);
}

// The first calls may be unlike the later ones, so the number of calls grows step by step.
void Window::fill(CallingArm& arm, Turn turn) {
  if (calls_ > 0) {
    const auto calls = static_cast<double>(calls_);
    const double fitting = turn_ns(arm.threads) * calls / std::max({spent_ns_, timed_ns_, 1.0});
    turn.calls = std::llround(std::clamp(fitting, 1.0, 8 * calls));
  }
  const double start = clock_();
  const Sample sample = arm.run(turn);
  spend(clock_() - start);
  add(sample, arm.threads);
  is_full_ = timed_ns_ >= length_ns_ || spent_ns_ >= kMostLengths * length_ns_;
}

void Window::close(const Sample& sample, const Arm& arm) {
  add(sample, arm.threads);
  is_full_ = true;
}

void Window::add(const Sample& sample, int threads) {
  if (sample.is_throttled) return;
  const double ns = sample.ns * static_cast<double>(sample.calls);
  timed_ns_ += threads > 1 ? ns : std::max(ns - sample.waited_ns, 0.0);
  team_waited_ns_ += threads > 1 ? sample.waited_ns : 0;
  calls_ += sample.calls;
}

std::optional<double> Window::mean_ns() const {
  if (calls_ == 0) return std::nullopt;
  return timed_ns_ / static_cast<double>(calls_);
}

bool Window::was_disturbed() const { return team_waited_ns_ > kMaxWaitShare * timed_ns_; }

}  // namespace opbench::harness

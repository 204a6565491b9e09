#include "opbench/ops/tuning/wakeups.h"

#include <algorithm>
#include <bit>
#include <span>

namespace opbench::ops {
namespace {

// A busy machine may have inflated a cost. It is timed again once the declined calls would have
// gained this many times as much, so that the doubt costs them little.
constexpr double kCostsBeforeDoubt = 20;

}  // namespace

std::size_t Wakeups::class_of(double pause_ns) {
  const auto doublings = static_cast<std::size_t>(
      std::bit_width(static_cast<std::uint64_t>(pause_ns / (2 * kShortestPauseNs))));
  return std::min(doublings, kClasses - 1);
}

// A longer pause costs at least as much as a shorter, which stands for it until it has been timed.
double Wakeups::cost_after(double pause_ns) const {
  std::size_t known = class_of(pause_ns);
  while (known > 0 && costs_[known].sample_count == 0) --known;
  return costs_[known].ns;
}

void Wakeups::note_wakeup(double now, double ns, int team) {
  const std::size_t own = class_of(now - joined_at_);
  Cost& cost = costs_[own];
  samples_[own][cost.sample_count++ % kSamples] =
      static_cast<float>(std::clamp(ns, 0.0, most_wakeup_ns(team)));
  auto copy = samples_[own];
  const auto sorted = std::span(copy).first(std::min<std::size_t>(cost.sample_count, kSamples));
  std::ranges::sort(sorted);
  cost.ns = sorted[(sorted.size() - 1) / 2];
  declined_ns_ = 0;
  // A shorter pause cannot cost far more, so a busy machine has inflated one that does.
  for (Cost& shorter : std::span(costs_).first(own)) {
    if (cost.sample_count > 2 && shorter.ns > 2 * cost.ns) shorter = {};
  }
}

// A burst of short calls stays serial only until it has lost as much as the wake-up costs. It then
// loses at most twice what it would have, had it known its length.
Wakeups::Choice Wakeups::choose(double now, double gain_ns) {
  if (has_just_joined(now)) return Choice::kFork;
  const double cost_ns = cost_after(now - joined_at_);
  if (declined_at_ < joined_at_) forgone_ns_ = 0;
  const double pause_ns = now - std::max(declined_at_, joined_at_);
  if (pause_ns >= kShortestPauseNs) forgone_ns_ = std::max(forgone_ns_ - cost_after(pause_ns), 0.0);
  forgone_ns_ += gain_ns;
  if (forgone_ns_ < cost_ns) {
    declined_at_ = now;
    declined_ns_ += gain_ns;
    return declined_ns_ < kCostsBeforeDoubt * cost_ns ? Choice::kStaySerial : Choice::kTimeWakeup;
  }
  // Timing a wake-up that is due anyway costs little, though no work can overlap it.
  const bool is_known = costs_[class_of(now - joined_at_)].sample_count >= kSamples;
  return is_known && ++forks_ % 16 != 0 ? Choice::kFork : Choice::kTimeWakeup;
}

}  // namespace opbench::ops

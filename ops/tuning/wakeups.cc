#include "opbench/ops/tuning/wakeups.h"

#include <algorithm>
#include <bit>

namespace opbench::ops {

void Wakeups::Cost::add(double sample_ns) {
  samples[sample_count++ % samples.size()] = std::clamp(sample_ns, 0.0, kMostWakeupNs);
  auto sorted = samples;
  std::ranges::sort(sorted);
  ns = sorted[sorted.size() / 2];
}

Wakeups::Cost& Wakeups::cost_after(double pause_ns) {
  const std::size_t doublings =
      std::bit_width(static_cast<std::uint64_t>(pause_ns / (2 * kShortestPauseNs)));
  return costs_[std::min(doublings, costs_.size() - 1)];
}

// A burst of short calls stays serial only until it has lost as much as the wake-up costs. It then
// loses at most twice what it would have, had it known its length.
bool Wakeups::should_fork(double now, double gain_ns, const std::function<double()>& wake) {
  if (has_just_joined(now)) return true;
  Cost& cost = cost_after(now - joined_at_);
  ++cost.visits;
  if (cost.visits <= cost.samples.size() || std::has_single_bit(cost.visits)) {
    cost.add(wake());
    return true;
  }
  if (declined_at_ < joined_at_) forgone_ns_ = 0;
  const double pause_ns = now - std::max(declined_at_, joined_at_);
  if (pause_ns >= kShortestPauseNs)
    forgone_ns_ = std::max(forgone_ns_ - cost_after(pause_ns).ns, 0.0);
  forgone_ns_ += gain_ns;
  if (forgone_ns_ < cost.ns) {
    declined_at_ = now;
    return false;
  }
  // Measuring a wake-up that is due anyway costs little, though no work can overlap it.
  if (cost.ns >= kShortestPauseNs && cost.visits % 8 == 0) cost.add(wake());
  return true;
}

}  // namespace opbench::ops

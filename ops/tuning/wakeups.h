#pragma once

#include <array>
#include <cstdint>
#include <functional>

namespace opbench::ops {

// An idle OpenMP team spins for a while, and then sleeps. When it does, and what waking it costs,
// depends on the runtime and its settings. This class learns the cost for each length of pause, and
// decides whether a call is worth it. Times are in nanoseconds.
class Wakeups {
 public:
  // A shorter pause is like none, and the fork's own cost was measured with none.
  static constexpr double kShortestPauseNs = 32e3;
  // A wake-up that took longer than this waited for a core.
  static constexpr double kMostWakeupNs = 250e3;

  // Returns whether a call that saves `gain_ns` on a busy team should fork now. It may call `wake`,
  // which wakes the team and returns how much longer than a usual fork that took.
  bool should_fork(double now, double gain_ns, const std::function<double()>& wake);

  void note_join(double now) { joined_at_ = now; }
  bool has_just_joined(double now) const { return now - joined_at_ < kShortestPauseNs; }

 private:
  struct Cost {
    std::array<double, 5> samples{};
    std::uint32_t sample_count = 0;
    std::uint32_t visits = 0;
    double ns = 0;  // This is the median of the samples.

    void add(double sample_ns);
  };

  Cost& cost_after(double pause_ns);

  // There is one for each doubling of the pause. LLVM's team spins for 200 ms.
  std::array<Cost, 15> costs_{};
  double joined_at_ = 0;
  double declined_at_ = 0;
  double forgone_ns_ = 0;  // A team that was woken for the declined calls would have saved this.
};

}  // namespace opbench::ops

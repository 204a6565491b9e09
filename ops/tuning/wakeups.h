#pragma once

#include <array>
#include <cstdint>

namespace opbench::ops {

// An idle OpenMP team spins for a while, and then sleeps. When it does, and what waking it costs,
// depends on the runtime and its settings. This class learns the cost for each length of pause, and
// decides whether a call is worth it. Times are in nanoseconds.
class Wakeups {
 public:
  // A shorter pause is like none, and the fork's own cost was measured with none.
  static constexpr double kShortestPauseNs = 32e3;
  // A wake-up that took longer than this waited for a core. Threads are woken one after another.
  static constexpr double most_wakeup_ns(int team) { return 230e3 + 10e3 * team; }

  enum class Choice { kStaySerial, kFork, kTimeWakeup };

  // Chooses for a call that saves `gain_ns` on a busy team. After kTimeWakeup, the caller wakes the
  // team, notes how much longer than a usual fork that took, and forks.
  Choice choose(double now, double gain_ns);
  void note_wakeup(double now, double ns, int team);

  void note_join(double now) { joined_at_ = now; }
  bool has_just_joined(double now) const { return now - joined_at_ < kShortestPauseNs; }

 private:
  // A call after a pause finds little in the caches, so what it reads lies close together.
  struct Cost {
    float ns = 0;  // This is the median of the samples.
    std::uint32_t sample_count = 0;
  };

  // There is a class for each doubling of the pause. LLVM's team spins for 200 ms.
  static constexpr std::size_t kClasses = 15;
  static constexpr std::size_t kSamples = 5;
  static std::size_t class_of(double pause_ns);

  double cost_after(double pause_ns) const;

  double joined_at_ = 0;
  double declined_at_ = 0;
  double forgone_ns_ = 0;   // A team that was woken for the declined calls would have saved this.
  double declined_ns_ = 0;  // The calls declined since a wake-up was last timed would have.
  std::uint32_t forks_ = 0;
  std::array<Cost, kClasses> costs_{};
  std::array<std::array<float, kSamples>, kClasses> samples_{};
};

}  // namespace opbench::ops

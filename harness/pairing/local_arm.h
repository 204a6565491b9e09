#pragma once

#include <functional>

#include "harness/pairing/arm.h"
#include "harness/pairing/clock.h"

namespace opbench::harness {

// A turn is short enough that a pair meets the same conditions, yet far longer than a timer call.
inline constexpr double kLocalTurnNs = 100e3;

// A routine is code in this process that can be called and timed.
struct Routine {
  std::function<void(std::int64_t calls)> run = {};
  std::function<int()> threads_used = [] { return 1; };  // It returns those of the last call.
  std::function<void()> announce = [] {};                // It is called before each turn, untimed.
  // It returns how long this thread, or else all of them, have waited for a core so far.
  std::function<double(bool all)> waited_ns = [](bool /*all*/) { return 0.0; };
  // Only a GPU's routine has this, which times `run` on the GPU. If it must repeat calls, it first
  // calls `restore`, unless that is empty.
  std::function<double(std::int64_t calls, const std::function<void()>& restore)> time_ns = {};
  std::function<bool()> was_throttled = [] { return false; };
  // It returns how many calls may follow a restore, up to the number given. If it is empty, one
  // may.
  std::function<std::int64_t(std::int64_t)> count_steady_calls = {};
};

// This resets the state between calls. A kernel that reads its own output needs that, since its
// values drift from the first ones. A case with cold caches needs it too. A job's arms share one.
struct Drift {
  std::function<void()> restore = {};  // It is empty if nothing needs a reset.
  double pause_ns = 0;  // A restore waits this long, which counts towards the length of a turn.

  std::int64_t steady_calls = 1;
  std::int64_t wanted_calls = 0;  // The steady calls were counted up to this number.
};

// This arm calls a routine, which a subclass may set when it is prepared.
class LocalArm : public CallingArm {
 public:
  LocalArm(Routine routine, Drift& drift, Clock clock = steady_ns)
      : routine_(std::move(routine)), drift_(drift), clock_(std::move(clock)) {}

  void prepare(std::uint64_t /*placement*/) override { threads = routine_.threads_used(); }
  Sample calibrate(const Turn& turn) override;
  Sample sample(const Turn& turn) override;
  Sample run(const Turn& turn) override;

 protected:
  Routine routine_;

 private:
  double time_calls(std::int64_t calls, bool warms, double* waited_ns = nullptr) const;
  Sample fit_turn() const;

  Drift& drift_;
  Clock clock_;
  bool knows_drift_ = false;
};

}  // namespace opbench::harness

#pragma once

#include <optional>

#include "harness/pairing/arm.h"
#include "harness/pairing/clock.h"

namespace opbench::harness {

// A window holds every call that one arm makes in the whole look.
class Window {
 public:
  // With `is_shared`, the arm takes short turns with another. Otherwise it runs on to the end.
  Window(double length_ns, bool is_shared, Clock clock)
      : length_ns_(length_ns), is_shared_(is_shared), clock_(std::move(clock)) {}

  double length_ns() const { return length_ns_; }
  bool is_shared() const { return is_shared_; }
  double turn_ns(int threads) const;

  // Runs the arm for about a turn.
  void fill(CallingArm& arm, Turn turn);
  // These serve an arm that has only one sample to give, at its end.
  void spend(double ns) { spent_ns_ += ns; }
  void close(const Sample& sample, const Arm& arm);

  double spent_ns() const { return spent_ns_; }
  bool is_full() const { return is_full_; }

  // Returns the mean time of a call, less the time that a single thread waited for a core. It
  // returns nothing if every turn was throttled.
  std::optional<double> mean_ns() const;
  // A team's waits cannot be subtracted, since it may have caused them itself.
  bool was_disturbed() const;

 private:
  void add(const Sample& sample, int threads);

  double length_ns_;
  bool is_shared_;
  Clock clock_;
  bool is_full_ = false;
  double spent_ns_ = 0;  // This includes what an arm does off the clock.
  double timed_ns_ = 0;
  double team_waited_ns_ = 0;
  std::int64_t calls_ = 0;
};

}  // namespace opbench::harness

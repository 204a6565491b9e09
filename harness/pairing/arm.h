#pragma once

#include <cstdint>
#include <stdexcept>

#include "results/trial.h"

namespace opbench::harness {

// This is thrown when a build cannot run a case: it skipped, threw, crashed, hung or answered
// nonsense.
class Failure : public std::runtime_error {
 public:
  using Status = results::Outcome::Status;

  explicit Failure(const std::string& reason, Status status = Status::kFailed)
      : std::runtime_error(reason), status_(status) {}

  results::Outcome outcome() const { return {status_, what()}; }

 private:
  Status status_;
};

inline constexpr int kAnyCpu = -1;

// This says how a turn is to be taken. Both builds of a case get the same.
struct Turn {
  std::int64_t calls = 1;  // An arm that sizes its own turns of the sharp look ignores this.
  int stretch = 1;         // Such an arm makes them this many times as long as it would.
  int cpu = kAnyCpu;
  std::uint64_t placement = 0;  // This random number says where a fresh process puts its memory.
  bool moves = false;           // An arm that can afford it sets up afresh, in other memory.
  bool warms = true;            // An untimed call first fills the caches, and wakes the team.
};

// This is what a turn measured.
struct Sample {
  double ns = 0;  // It is the wall time of one call.
  std::int64_t calls = 1;
  double waited_ns = 0;  // In the whole turn, the arm's threads waited this long for a core.
  bool is_throttled = false;
};

class Window;

// An arm is one build of one case. Every method but release() may throw Failure.
class Arm {
 public:
  virtual ~Arm() = default;

  // Sets the case up, calls it as seldom as it can, and finds its threads.
  virtual void prepare(std::uint64_t placement) = 0;

  // Returns the time of a call, and as many calls as fill a turn of the sharp look.
  virtual Sample calibrate(const Turn& turn) { return sample(turn); }
  // Takes a turn of the sharp look, which leaves out what only some calls pay.
  virtual Sample sample(const Turn& turn) = 0;

  // Takes a turn of the whole look.
  virtual void advance(Window& window, Turn turn) = 0;

  // Makes one more call, and returns what it took and gave, if the arm can see that.
  virtual std::optional<results::CallSketch> sketch() { return std::nullopt; }

  // Ends the case, which may only now turn out to have failed.
  virtual void conclude() {}
  virtual void release() {}

  int threads = 1;  // The latest turn used this many.
  // It neither has threads nor waits for other processes, so it does the same on a single CPU.
  bool may_be_pinned = false;
  double whole_sample_ns = 0;  // If its samples leave nothing out, each lasts about this long.
  results::Outcome details;    // This holds what the arm knows besides its times.
};

// This arm can be asked for a number of calls, and waits after them.
class CallingArm : public Arm {
 public:
  // Makes the turn's calls in a row, and leaves nothing out.
  virtual Sample run(const Turn& turn) = 0;
  void advance(Window& window, Turn turn) override;
};

}  // namespace opbench::harness

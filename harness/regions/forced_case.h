#pragma once

#include <random>

#include "harness/subjects/subject.h"

namespace opbench::harness {

// This says which regions are forced, and how.
struct Forcing {
  RegionOrder order = {};
  std::vector<bool> marks = {};
};

// This is one turn, with the regions that it called. Their log holds until the next turn.
struct TracedTurn {
  Sample sample;
  std::span<const RegionCall> log;
};

// This is one case, in a process whose regions may be forced. That may break it, so the process is
// good for nothing else. A step that crashes, fails or hangs throws Failure, and ends the process.
class ForcedCase {
 public:
  ForcedCase(const Subject& subject, const BuildFile& file, JobCase item, ProcessOptions options);

  // The next step gets a fresh process.
  void end_process() { arm_.reset(); }

  // Sets the case up under the forcing, so that any check of its results sees that.
  void prepare(const Forcing& forcing);

  // Makes about as many calls as fill the time, if each takes `call_ns`. It then corrects that.
  TracedTurn take_turn(const Forcing& forcing, double ns, double& call_ns);

  const RegionTracer& tracer() const { return tracer_; }

 private:
  void run_step(const Forcing& forcing, const std::function<void()>& step);
  void watch_for_hang();
  std::map<pid_t, double> waits() const;

  JobCase item_;
  RegionTracer tracer_;
  std::unique_ptr<Process> process_;
  std::unique_ptr<CallingArm> arm_;
  std::mt19937_64 random_{std::random_device()()};
  double longest_step_ns_ = 0;            // No step took longer while nothing was forced.
  std::optional<double> quiet_since_ns_;  // It is set during a forced step.
  std::uint64_t progress_ = 0;
};

}  // namespace opbench::harness

#pragma once

#include "harness/pairing/clock.h"
#include "harness/subjects/program/listing.h"

namespace opbench::harness {

// Each turn of this arm is a fresh process of an unchanged program.
class FreshArm : public Arm {
 public:
  // An `openmp_threads` of 0 leaves OMP_NUM_THREADS as it is.
  FreshArm(const Executable& executable, Benchmark benchmark, int openmp_threads = 0)
      : executable_(executable),
        benchmark_(std::move(benchmark)),
        openmp_threads_(openmp_threads) {}

  void prepare(std::uint64_t placement) override;
  Sample sample(const Turn& turn) override;
  void advance(Window& window, Turn turn) override;

  // This is a process, with the file that it reports to.
  struct Started {
    double at_ns = steady_ns();
    MemoryFile json{"opbench-results"};
    std::optional<Child> child;
    std::optional<ThreadTimes> when_sliced;  // It is set once the process has been stopped.
    double granted_ns = 0;                   // It has been let run for this long since.
  };

  // Runs the benchmark for as few iterations as it allows, and returns those of a repetition.
  std::int64_t run_briefly(int repetitions);
  // Starts a process that goes on with the benchmark for as long as that allows.
  std::unique_ptr<Started> start_endless(const Turn& turn);
  // Waits for a process to end. Throws Failure unless it has a result.
  Sample read(Started& started, bool is_whole);

 private:
  std::unique_ptr<Started> start(const Turn& turn, double seconds, int repetitions, bool is_whole);
  double seconds_for(double ns) const;
  Sample run_alone(const Turn& turn, double ns);

  const Executable& executable_;
  Benchmark benchmark_;
  int openmp_threads_;
  bool reports_on_output_ = false;
  double process_seconds_ = 0;  // The shortest process takes this long.
  double call_ns_ = 0;
  double cpu_share_ = 1;  // The first thread runs for this share of a call.
  std::unique_ptr<Started> sliced_;
};

}  // namespace opbench::harness

#pragma once

#include "harness/subjects/program/fresh.h"
#include "harness/subjects/program/report.h"

namespace opbench::harness {

// This is an unchanged program under a tracer. One process goes on from turn to turn, and pauses in
// between as it enters a parallel region. Iterations are counted by those regions. A benchmark
// with a manual time gives that only as it ends, so each of its turns is a process.
class SteppedArm : public CallingArm {
 public:
  SteppedArm(const Executable& executable, const Benchmark& benchmark)
      : fresh_(executable, benchmark),
        tracer_(*executable.options.tracer),
        timer_(tracer_.timer()),
        has_manual_time_(results::has_setting(benchmark.name, "manual_time")) {}

  void prepare(std::uint64_t placement) override;
  Sample sample(const Turn& turn) override { return run(turn); }
  Sample run(const Turn& turn) override;

 private:
  void reset_timer(std::int64_t most_steps);
  double count_steps();
  std::int64_t iterations_in_steps() const;
  bool has_paused();

  FreshArm fresh_;
  RegionTracer& tracer_;
  RegionTable::Timer& timer_;
  bool has_manual_time_;
  std::unique_ptr<FreshArm::Started> started_;
  std::uint64_t placement_ = 0;
  bool reads_clock_first_ = false;  // It reads its CPU clock an odd number of times as it starts.
  std::optional<double> steps_;     // An iteration takes so many.
};

}  // namespace opbench::harness

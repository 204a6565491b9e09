#pragma once

#include <memory>
#include <optional>

#include "harness/run/bench.h"
#include "harness/worker/worker.h"

namespace opbench::harness {

// Measures in worker processes. A crash or a hang costs only the case, or the baseline, to blame.
class WorkerBench : public Bench {
 public:
  WorkerBench(LibraryFile library, WorkerOptions options)
      : library_(std::move(library)), options_(std::move(options)) {}

  std::vector<Outcome> measure(const Job& job) override;
  void refresh() override { worker_.reset(); }
  double seconds() override;
  void sleep(double seconds) override;

 private:
  std::vector<Outcome> measure_together(Job job);
  void pair_apart(const Job& job, const JobCase& item, Outcome& outcome);

  LibraryFile library_;
  WorkerOptions options_;
  std::optional<Worker> worker_;
};

inline std::unique_ptr<Bench> open_worker_bench(const LibraryFile& library,
                                                const WorkerOptions& options) {
  return std::make_unique<WorkerBench>(library, options);
}

}  // namespace opbench::harness

#pragma once

#include <string>
#include <vector>

#include "harness/subjects/library/worker/messages.h"

namespace opbench::harness {

// A worker is a fresh process that has loaded an operator library. Libraries may crash, and an
// OpenMP runtime does not survive fork(), so only `eval` runs one in the program itself.
class Worker {
 public:
  // Throws InputError if the file is not a working library. `copies` is as for LoadedLibrary.
  Worker(const BuildFile& library, const ProcessOptions& options, bool copies = false);

  const Description& description() const { return description_; }

  Child& child() { return child_; }
  // Returns whose code ran last.
  Culprit culprit() const;

  // These throw Interrupted, or else Failure once the worker has crashed, hung or met a CUDA error.
  std::vector<Need> survey(const std::vector<Parameters>& cases);
  std::vector<Outcome> measure(const Job& job);
  ArmReply take_step(const ArmOrder& order);
  Outcome call(const ProbedCalls& calls);
  Verified verify(const Verification& verification);
  Estimates estimate_costs(const EstimateQuery& query);
  GpuReport find_gpu();

 private:
  Reply ask(const Order& order);

  std::function<void()> heartbeat_;
  MemoryFile activity_{"opbench-activity"};
  Child child_;
  Description description_;
};

}  // namespace opbench::harness

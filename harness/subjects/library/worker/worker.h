#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/subjects/library/worker/messages.h"
#include "harness/subjects/loader/loader.h"

namespace opbench::harness {

// This is thrown when a worker has crashed, hung or met a CUDA error, and is of no more use.
class WorkerLost : public std::runtime_error {
 public:
  WorkerLost(const std::string& how, Culprit culprit)
      : std::runtime_error(how), culprit_(culprit) {}

  Culprit culprit() const { return culprit_; }

 private:
  Culprit culprit_;
};

// A worker is a fresh process that has loaded an operator library. Libraries may crash, and an
// OpenMP runtime does not survive fork(), so only `eval` runs one in the program itself.
class Worker {
 public:
  // Throws InputError if the file is not a working library. `copies` is as for LoadedLibrary.
  Worker(const BuildFile& library, const ProcessOptions& options, bool copies = false);

  const Description& description() const { return description_; }

  // These throw WorkerLost, or Interrupted.
  std::vector<Need> survey(const std::vector<Parameters>& cases);
  std::vector<Outcome> measure(const Job& job);
  Outcome call(const ProbedCalls& calls);
  Verified verify(const Verification& verification);
  Estimates estimate_costs(const EstimateQuery& query);
  GpuReport find_gpu();

 private:
  Worker(const BuildFile& library, const ProcessOptions& options, bool copies,
         std::pair<Descriptor, Descriptor> sockets);

  Reply ask(const Order& order);
  Reply await(double timeout_seconds);
  [[noreturn]] void throw_lost();

  double timeout_seconds_;
  std::function<void()> heartbeat_;
  Descriptor socket_;
  Descriptor activity_;
  std::optional<Loader> loader_;  // Only a library with shared libraries of its own needs one.
  Subprocess process_;
  Description description_;
};

}  // namespace opbench::harness

#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/system/subprocess.h"
#include "harness/worker/messages.h"

namespace opbench::harness {

// A worker crashed, hung or met a CUDA error. It is of no more use.
class WorkerLost : public std::runtime_error {
 public:
  WorkerLost(const std::string& how, Culprit culprit)
      : std::runtime_error(how), culprit_(culprit) {}

  Culprit culprit() const { return culprit_; }

 private:
  Culprit culprit_;
};

struct WorkerOptions {
  std::string program = "/proc/self/exe";  // Still this build, should a newer one replace the file.
  double timeout_seconds = 60;             // For any one step of a case.
  bool has_gpu = false;  // One was found, so a case that cannot start it fails, and is not skipped.
  // Called before each order, and about once a second while one takes longer than that.
  std::function<void()> heartbeat = [] {};
};

// A fresh process that has loaded an operator library. Libraries never run in the program itself:
// they may crash, and an OpenMP runtime does not survive fork().
class Worker {
 public:
  // Throws InputError if the file is not a library that works.
  Worker(const LibraryFile& library, const WorkerOptions& options);

  const Description& description() const { return description_; }

  // These throw WorkerLost, or Interrupted.
  std::vector<Need> survey(const std::vector<results::Axes>& cases);
  std::vector<Outcome> measure(const Job& job);
  Verified verify(const Verification& verification);
  Appraised appraise(const Appraisal& appraisal);
  GpuReport find_gpu();

 private:
  Worker(const LibraryFile& library, const WorkerOptions& options,
         std::pair<Descriptor, Descriptor> sockets);

  Reply ask(const Order& order);
  Reply await(double timeout_seconds);
  [[noreturn]] void mourn();

  double timeout_seconds_;
  std::function<void()> heartbeat_;
  Descriptor socket_;
  Descriptor activity_;
  Subprocess process_;
  Description description_;
};

}  // namespace opbench::harness

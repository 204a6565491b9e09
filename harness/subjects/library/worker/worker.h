#pragma once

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
  std::vector<Outcome> measure(const Job& job);
  template <class Answer>
  Answer ask(const Order& order) {
    return std::get<Answer>(exchange(order));
  }

 private:
  Reply exchange(const Order& order);

  std::function<void()> heartbeat_;
  MemoryFile activity_{"opbench-activity"};
  Child child_;
  Description description_;
};

}  // namespace opbench::harness

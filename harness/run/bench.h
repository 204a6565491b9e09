#pragma once

#include <vector>

#include "harness/measure/job.h"

namespace opbench::harness {

// Where a campaign's jobs are measured, and its sense of time.
class Bench {
 public:
  virtual ~Bench() = default;

  // An outcome for each case of the job, whatever the kernels do.
  virtual std::vector<Outcome> measure(const Job& job) = 0;
  // The next job runs in a fresh process.
  virtual void refresh() = 0;

  virtual double seconds() = 0;
  virtual void sleep(double seconds) = 0;
};

}  // namespace opbench::harness

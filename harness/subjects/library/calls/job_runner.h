#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "harness/subjects/library/calls/ceilings.h"
#include "harness/subjects/library/calls/cores.h"
#include "harness/subjects/library/gpu/gpu.h"
#include "harness/subjects/library/load/library.h"
#include "harness/subjects/library/operands/workspace.h"

namespace opbench::harness {

// This says which code of a job is running, and so is to blame if the process dies.
struct alignas(8) Culprit {
  int index = -1;  // It points into Job::cases, or is -1 for work that all the cases share.
  bool baseline = false;
};

// This asks a worker that runs under the probe for calls of one case. Unless it is sampled, the
// case gets an interval of one call, and then one of two.
struct ProbedCalls {
  Parameters params;
  Instrument instrument = Instrument::kHeap;
  double seconds = 0;
};

// This carries out jobs for one library, in this process.
class JobRunner {
 public:
  // Before each step, `announce` is told whose code is about to run.
  JobRunner(const LoadedLibrary& library, LazyGpu& gpu, int usable_cpus,
            std::function<void(Culprit)> announce);

  // Checks each case's output, and then times the cases that pass. Returns an outcome for each case
  // of the job. A job of no rounds only makes calls. Throws GpuFault.
  std::vector<Outcome> measure(const Job& job);

  // The outcome's trial has no samples. Its iterations are the calls in all intervals.
  Outcome call_under_probe(const ProbedCalls& order);

 private:
  class Session;

  const LoadedLibrary& baseline(const BuildFile& file);

  const LoadedLibrary& library_;
  LazyGpu& gpu_;
  std::function<void(Culprit)> announce_;
  Cores cores_;
  Ceilings ceilings_{cores_};
  Workspace workspace_;
  std::map<std::string, LoadedLibrary> baselines_;
};

}  // namespace opbench::harness

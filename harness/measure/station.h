#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "harness/gpu/gpu.h"
#include "harness/load/library.h"
#include "harness/measure/cores.h"
#include "harness/measure/job.h"
#include "harness/measure/workspace.h"

namespace opbench::harness {

// Carries out jobs for one library, in this process.
class Station {
 public:
  // `announce` is told before each step whose code is about to run.
  Station(const LoadedLibrary& library, LazyGpu& gpu, int usable_cpus,
          std::function<void(Culprit)> announce);

  // Checks each case's output, then times those that pass. An outcome for each case of the job.
  // Throws GpuFault.
  std::vector<Outcome> measure(const Job& job);

 private:
  class Session;

  const LoadedLibrary& baseline(const LibraryFile& file);

  const LoadedLibrary& library_;
  LazyGpu& gpu_;
  std::function<void(Culprit)> announce_;
  Cores cores_;
  Workspace workspace_;
  std::map<std::string, LoadedLibrary> baselines_;
};

}  // namespace opbench::harness

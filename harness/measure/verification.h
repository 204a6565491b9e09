#pragma once

#include <cstdint>
#include <string>

#include "harness/load/library.h"
#include "harness/measure/output_check.h"

namespace opbench::harness {

struct Verification {
  Axes axes;
  std::uint64_t seed = 0;
};

struct Verified {
  std::string skipped = {};  // The reason, if the case cannot run here.
  CheckReport report = {};   // An exception counts as a mismatch.
};

// Checks a case on typical inputs, and on extreme ones if its operator takes any input. Up to
// 65,536 elements, every one is compared. Throws GpuFault.
Verified verify(const LoadedLibrary& library, LazyGpu& gpu, const Verification& verification);

}  // namespace opbench::harness

#pragma once

#include <cstdint>
#include <string>

#include "harness/subjects/library/load/library.h"
#include "harness/subjects/library/operands/output_check.h"

namespace opbench::harness {

struct Verification {
  Parameters params;
  std::uint64_t seed = 0;
};

struct Verified {
  std::string skipped = {};  // If the case cannot run here, this says why.
  CheckReport report = {};   // An exception counts as a mismatch.
};

// Checks a case on typical inputs, and on extreme ones if its operator takes any input. It compares
// up to 65,536 elements of each output, or fewer if there are over three outputs. Throws GpuFault.
Verified verify(const LoadedLibrary& library, LazyGpu& gpu, const Verification& verification);

}  // namespace opbench::harness

#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "harness/subjects/library/gpu/gpu.h"
#include "harness/subjects/library/load/library.h"
#include "results/report/accuracy.h"

// These functions check a kernel beyond one case's size and data. `leave_case` is called before
// they try a size that nobody asked for. They throw GpuFault.
namespace opbench::harness {

struct Verification {
  Parameters params;
  std::uint64_t seed = 0;
};

// Checks a case on typical inputs, and on extreme ones if its operator takes any input. It compares
// up to 65,536 elements of each output, or fewer if there are over three outputs. Then it checks
// the kernel at three ragged sizes, and at one of them on every variety of data.
results::Accuracy verify(const LoadedLibrary& library, LazyGpu& gpu,
                         const Verification& verification, const std::function<void()>& leave_case);

// Checks the kernel at only that one size. Returns the mismatch, or empty text.
std::string verify_briefly(const LoadedLibrary& library, LazyGpu& gpu, const Parameters& params,
                           const std::function<void()>& leave_case);

}  // namespace opbench::harness

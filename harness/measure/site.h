#pragma once

#include <memory>
#include <optional>

#include "harness/gpu/gpu.h"
#include "harness/measure/sampler.h"
#include "harness/measure/workspace.h"

namespace opbench::harness {

// Where a case's calls are made: on its operands themselves, or on copies of them on a GPU.
class Site {
 public:
  virtual ~Site() = default;

  // What kernels are prepared with.
  virtual const Tensors& tensors() const = 0;

  // Untimed calls, which start from the operands' outputs and leave their results there.
  virtual void call(Kernel& kernel, std::int64_t count) = 0;

  // For when the operands' inputs have been given other values.
  virtual void renew_inputs() {}

  // Between timed calls: the outputs get their first values, and the tensors leave the caches.
  virtual void restore() = 0;
  virtual void evict() = 0;

  virtual Arm arm_of(Kernel& kernel) = 0;

  // The time of a plain copy that moves as many bytes as one call, where that is measured.
  virtual std::optional<double> time_copy(bool /*cold*/) { return std::nullopt; }
};

std::unique_ptr<Site> host_site(const Operands& operands);

// Throws Refusal, as a skip, if the GPU has no room. A kernel that fails there throws GpuFault.
std::unique_ptr<Site> gpu_site(const Operands& operands, Gpu& gpu);

// The GPU that a case needs, or null for the CPU. Throws Refusal, as a skip, if there is none.
inline Gpu* gpu_for(const Axes& axes, LazyGpu& gpu) {
  return is_on_gpu(axes) ? &gpu.get() : nullptr;
}

inline std::unique_ptr<Site> make_site(const Operands& operands, Gpu* gpu) {
  return gpu == nullptr ? host_site(operands) : gpu_site(operands, *gpu);
}

}  // namespace opbench::harness

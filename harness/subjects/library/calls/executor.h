#pragma once

#include <memory>
#include <optional>

#include "harness/pairing/local_arm.h"
#include "harness/subjects/library/gpu/gpu.h"
#include "harness/subjects/library/load/library.h"
#include "harness/subjects/library/operands/workspace.h"

namespace opbench::harness {

// An executor makes a case's calls, either on its operands or on copies of them on a GPU.
class Executor {
 public:
  virtual ~Executor() = default;

  // Returns the tensors that kernels must be prepared with.
  virtual const Tensors& tensors() const = 0;

  // Makes untimed calls, which start from the operands' outputs and leave their results there.
  virtual void call(Kernel& kernel, std::int64_t count) = 0;

  // Call this after the operands' inputs have been given other values.
  virtual void renew_inputs() {}

  // Throws Failure if a call leaves work that its time does not hold. It spoils the outputs.
  virtual void check_order(Kernel& /*kernel*/) {}

  // These run between timed calls. One resets the outputs, and one clears the tensors from caches.
  virtual void restore() = 0;
  virtual void evict() = 0;

  virtual Routine routine_of(Kernel& kernel) = 0;

  // Returns the time of a plain copy that moves as many bytes as one call. Only a GPU measures it.
  virtual std::optional<double> time_copy(bool /*cold*/) { return std::nullopt; }
};

std::unique_ptr<Executor> host_executor(const Operands& operands);

// Throws Refusal, as a skip, if the GPU has no room. A kernel that fails there throws GpuFault.
std::unique_ptr<Executor> gpu_executor(const Operands& operands, Gpu& gpu);

// Returns a case's GPU, or null for a CPU case. Throws Refusal, as a skip, if there is no GPU.
inline Gpu* gpu_for(const Parameters& params, LazyGpu& gpu) {
  return is_on_gpu(params) ? &gpu.get() : nullptr;
}

inline std::unique_ptr<Executor> make_executor(const Operands& operands, Gpu* gpu) {
  return gpu == nullptr ? host_executor(operands) : gpu_executor(operands, *gpu);
}

}  // namespace opbench::harness

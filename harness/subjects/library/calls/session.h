#pragma once

#include "harness/pairing/engine.h"
#include "harness/subjects/library/calls/cores.h"
#include "harness/subjects/library/calls/executor.h"
#include "harness/subjects/library/operands/changed_inputs.h"
#include "harness/subjects/library/operands/output_check.h"

namespace opbench::harness {

// A session holds what the arms of one group share in a process: its operands, and their check.
class Session {
 public:
  // Throws Refusal if the case cannot run here.
  Session(const LoadedLibrary& library, Parameters shared, Workspace& workspace, LazyGpu& lazy_gpu);

  // Readies the OpenMP team for the modes that will run.
  void ready_team(Cores& cores, bool is_wanted) const;

  // Checks a kernel that has been timed. The first use changes the inputs, for good.
  CheckReport check_again(Kernel& kernel);

  const Parameters params;  // They have no mode.
  Gpu* const gpu;
  const Operands operands;
  const std::unique_ptr<Executor> executor;
  const OutputCheck check;
  const OperatorInfo& info;
  Drift drift;

 private:
  const LoadedLibrary& library_;
  std::optional<ChangedInputs> changed_;
  std::optional<OutputCheck> later_check_;
};

// This is one build's kernel. Its output is checked as it is prepared, and again at its end.
class KernelArm : public LocalArm {
 public:
  // `load` returns the build, and `announce` is called before its code runs.
  KernelArm(Session& session, Parameters params, std::function<const LoadedLibrary&()> load,
            std::function<void()> announce);

  void prepare(std::uint64_t placement) override;
  std::optional<results::CallSketch> sketch() override;
  void conclude() override;
  void release() override;

  Kernel& kernel() { return kernel_.value(); }
  bool has_scalar_result() const { return has_scalar_result_; }

 private:
  Session& session_;
  Parameters params_;
  std::function<const LoadedLibrary&()> load_;
  std::function<void()> announce_;
  std::optional<Kernel> kernel_;
  bool has_scalar_result_ = false;
};

}  // namespace opbench::harness

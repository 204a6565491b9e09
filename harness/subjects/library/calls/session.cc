#include "harness/subjects/library/calls/session.h"

#include "harness/subjects/library/operands/drift.h"

namespace opbench::harness {

Session::Session(const LoadedLibrary& library, Parameters shared, Workspace& workspace,
                 LazyGpu& lazy_gpu)
    : params(std::move(shared)),
      gpu(gpu_for(params, lazy_gpu)),
      operands(workspace.bind(library.layout_or_skip(params), params["alignment"], params["data"])),
      executor(make_executor(operands, gpu)),
      check(library, params, operands, checked_elements(library, params)),
      info(library.operator_of(params)),
      drift{.pause_ns = results::idle_ns(params["idle"])} {
  const bool is_cold = params["cache"] == "cold";
  if (!is_cold && drift.pause_ns == 0 && !operands.carries_state()) return;
  drift.restore = [this, is_cold] {
    if (operands.carries_state()) executor->restore();
    if (is_cold) executor->evict();
    keep_busy(drift.pause_ns);
  };
}

void Session::ready_team(Cores& cores, bool is_wanted) const {
  if (info.has_pool) return cores.disband();
  if (is_wanted && info.parallel && gpu == nullptr) cores.warm(std::stoi(params["threads"]));
}

KernelArm::KernelArm(Session& session, Parameters params,
                     std::function<const LoadedLibrary&()> load, std::function<void()> announce)
    : LocalArm({}, session.drift),
      session_(session),
      params_(std::move(params)),
      load_(std::move(load)),
      announce_(std::move(announce)) {}

void KernelArm::prepare(std::uint64_t placement) try {
  announce_();
  const LoadedLibrary& library = load_();
  Executor& executor = *session_.executor;
  if (!same_signature(library.layout(params_), session_.operands.tensors().layout))
    throw Failure("its inputs or outputs are not the same");
  kernel_ = library.prepare(params_, executor.tensors());
  const CheckReport report = session_.check.run(*kernel_, executor);
  if (!report.mismatch.empty()) throw Failure("wrong output: " + report.mismatch);
  routine_ = executor.routine_of(*kernel_);
  routine_.announce = announce_;
  if (params_["cache"] != "cold" && session_.drift.pause_ns == 0 && session_.drift.restore) {
    routine_.count_steady_calls = [this](std::int64_t wanted) {
      return steady_calls(kernel(), *session_.executor, session_.operands, wanted);
    };
  }
  LocalArm::prepare(placement);
} catch (const GpuFault&) {
  throw;
} catch (const std::exception& error) {
  throw Failure(error.what(), outcome_of(error).status);
}

// The library's own set-up may have caused a GPU fault, which this wait reveals.
void KernelArm::release() {
  if (session_.gpu != nullptr) session_.gpu->synchronize();
}

}  // namespace opbench::harness

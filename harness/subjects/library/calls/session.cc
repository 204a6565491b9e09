#include "harness/subjects/library/calls/session.h"

#include "harness/subjects/library/operands/drift.h"

namespace opbench::harness {
namespace {

// The engine takes any error of a kernel's as that arm's failure. A GPU fault concerns all arms.
void as_arm(const std::function<void()>& step) try { step(); } catch (const GpuFault&) {
  throw;
} catch (const std::exception& error) {
  throw Failure(error.what(), outcome_of(error).status);
}

}  // namespace

Session::Session(const LoadedLibrary& library, Parameters shared, Workspace& workspace,
                 LazyGpu& lazy_gpu)
    : params(std::move(shared)),
      gpu(gpu_for(params, lazy_gpu)),
      operands(workspace.bind(library.layout_or_skip(params), params["alignment"], params["data"])),
      executor(make_executor(operands, gpu)),
      check(library, params, operands, checked_elements(library, params)),
      info(library.operator_of(params)),
      drift{.pause_ns = results::idle_ns(params["idle"])},
      library_(library) {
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

CheckReport Session::check_again(Kernel& kernel) {
  if (!later_check_) {
    changed_.emplace(operands);
    later_check_.emplace(library_, params, operands, checked_elements(library_, params));
    executor->renew_inputs();
  }
  return later_check_->run(kernel, *executor, OutputCheck::Extent::kWhole);
}

KernelArm::KernelArm(Session& session, Parameters params,
                     std::function<const LoadedLibrary&()> load, std::function<void()> announce)
    : LocalArm({}, session.drift),
      session_(session),
      params_(std::move(params)),
      load_(std::move(load)),
      announce_(std::move(announce)) {}

void KernelArm::prepare(std::uint64_t placement) {
  as_arm([&] {
    announce_();
    const LoadedLibrary& library = load_();
    Executor& executor = *session_.executor;
    if (!same_signature(library.layout(params_), session_.operands.tensors().layout))
      throw Failure("its inputs or outputs are not the same");
    kernel_ = library.prepare(params_, executor.tensors());
    const CheckReport report =
        session_.check.run(*kernel_, executor, OutputCheck::Extent::kSamples);
    if (!report.mismatch.empty()) throw Failure("wrong output: " + report.mismatch);
    details.sketch = report.sketch;
    has_scalar_result_ = report.has_scalar_result;
    routine_ = executor.routine_of(*kernel_);
    routine_.announce = announce_;
    if (params_["cache"] != "cold" && session_.drift.pause_ns == 0 && session_.drift.restore) {
      routine_.count_steady_calls = [this](std::int64_t wanted) {
        return steady_calls(kernel(), *session_.executor, session_.operands, wanted);
      };
    }
    LocalArm::prepare(placement);
  });
}

std::optional<results::CallSketch> KernelArm::sketch() {
  if (details.sketch) return details.sketch;
  session_.operands.restore();
  as_arm([&] { session_.executor->call(kernel(), 1); });
  return sketch_of(session_.operands.tensors());
}

void KernelArm::conclude() {
  as_arm([&] {
    announce_();
    const std::string mismatch = session_.check_again(kernel()).mismatch;
    if (!mismatch.empty())
      throw Failure("wrong output after timing, on changed inputs: " + mismatch + kStaleAdvice);
    session_.executor->check_order(kernel());
  });
}

// The library's own set-up may have caused a GPU fault, which this wait reveals.
void KernelArm::release() {
  if (session_.gpu != nullptr) session_.gpu->synchronize();
}

}  // namespace opbench::harness

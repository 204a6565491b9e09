#include <dlfcn.h>

#include "harness/subjects/library/calls/job_runner.h"
#include "harness/subjects/library/operands/output_check.h"

namespace opbench::harness {
namespace {

constexpr double kLongFirstCallNs = 20e6;
constexpr double kSampledIntervalNs = 2e6;

using ProbeFunction = void (*)();

ProbeFunction probe_function(const char* name) {
  void* found = dlsym(RTLD_DEFAULT, name);
  if (found == nullptr) throw Refusal(OPBENCH_SKIPPED, "the probe could not be preloaded");
  return reinterpret_cast<ProbeFunction>(found);
}

}  // namespace

Outcome JobRunner::call_under_probe(const ProbedCalls& order) try {
  const Parameters& params = order.params;
  if (is_on_gpu(params)) throw Refusal(OPBENCH_SKIPPED, "only time is measured on a GPU");
  const ProbeFunction begin = probe_function("opbench_probe_begin");
  const ProbeFunction end = probe_function("opbench_probe_end");
  const Operands operands =
      workspace_.bind(library_.layout_or_skip(params), params["alignment"], params["data"]);
  const std::unique_ptr<Executor> executor = host_executor(operands);
  const bool samples = order.instrument == Instrument::kSampler;
  if (samples && params["mode"] != "never" && library_.operator_of(params).parallel &&
      !library_.operator_of(params).has_pool)
    cores_.warm(std::stoi(params["threads"]));
  Kernel kernel = library_.prepare(params, operands.tensors());
  if (order.instrument == Instrument::kHeap) {
    const OutputCheck check(library_, params, operands, checked_elements(library_, params));
    const std::string mismatch = check.run(kernel, *executor, OutputCheck::Extent::kWhole).mismatch;
    if (!mismatch.empty()) throw std::runtime_error("wrong output: " + mismatch);
  }
  // The first calls set up teams, caches and tuners. In a long call those hardly count.
  const double began = steady_ns();
  kernel.run(1);
  if (steady_ns() - began < kLongFirstCallNs) kernel.run(2);

  const bool is_cold = params["cache"] == "cold";
  const double idle_ns = samples ? results::idle_ns(params["idle"]) : 0;
  const bool goes_alone = operands.carries_state() || is_cold || idle_ns > 0;
  std::int64_t calls = 0;
  const auto interval = [&](std::int64_t count) {
    announce_({});
    if (operands.carries_state()) executor->restore();
    if (is_cold) executor->evict();
    keep_busy(idle_ns);
    begin();
    kernel.run(count);
    end();
    calls += count;
  };
  const double deadline = steady_ns() + 1e9 * order.seconds;
  for (std::int64_t count = 1; samples && (calls == 0 || steady_ns() < deadline);) {
    const double start = steady_ns();
    interval(count);
    if (!goes_alone && steady_ns() - start < kSampledIntervalNs) count *= 2;
  }
  if (samples) probe_function("opbench_probe_rest")();
  if (!samples) std::ranges::for_each(std::array{1, 2}, interval);
  return {.trial = {.iterations = calls, .candidate = {std::max(kernel.threads_used(), 1)}},
          .route = kernel.route(),
          .bytes = bytes_moved(operands.tensors())};
} catch (const std::exception& error) {
  workspace_.discard();
  return outcome_of(error);
}

}  // namespace opbench::harness

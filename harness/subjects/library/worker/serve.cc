#include <fcntl.h>
#include <sys/mman.h>

#include <cstdio>
#include <fstream>

#include "harness/subjects/library/calls/job_runner.h"
#include "harness/subjects/library/worker/messages.h"
#include "opbench/ops/quota.h"

namespace opbench::harness {
namespace {

Need need_of(const LoadedLibrary& library, LazyGpu& gpu, const Parameters& params) {
  try {
    // A case that will be skipped needs nothing.
    gpu_for(params, gpu);
    return {Workspace::bytes_for(library.layout(params))};
  } catch (const Refusal& refusal) {
    // Any other refusal becomes the case's verdict when its turn comes.
    return {0, refusal.status() == OPBENCH_INVALID ? refusal.what() : ""};
  } catch (const std::exception&) {
    return {};
  }
}

void settle_in() {
  // If the kernels take all memory, this is the process to kill.
  std::ofstream("/proc/self/oom_score_adj") << 500;
  fcntl(kSocketDescriptor, F_SETFD, FD_CLOEXEC);
  // A worker ends by being killed, which flushes nothing that a kernel printed.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
}

}  // namespace

int serve() {
  settle_in();
  void* shared =
      mmap(nullptr, sizeof(Activity), PROT_READ | PROT_WRITE, MAP_SHARED, kActivityDescriptor, 0);
  if (shared == MAP_FAILED) return 2;
  auto& activity = *static_cast<Activity*>(shared);
  const auto announce = [&](Culprit culprit) {
    activity.culprit.store(culprit, std::memory_order_relaxed);
    activity.steps.fetch_add(1, std::memory_order_relaxed);
  };

  // The CPUs are counted first, since under OMP_PROC_BIND loading the library pins this thread.
  const int usable_cpus = ops::usable_cpus();
  std::optional<LoadedLibrary> loaded;
  Order order;
  if (!receive(kSocketDescriptor, order)) return 2;
  try {
    loaded.emplace(std::get<Start>(order).library, std::get<Start>(order).copies);
  } catch (const std::exception& error) {
    send(kSocketDescriptor, Reply(Rejection{error.what()}));
    return 2;
  }
  LazyGpu gpu(std::get<Start>(order).has_gpu);
  JobRunner runner(*loaded, gpu, usable_cpus, announce);
  const auto answer = [&]() -> Reply {
    announce({});
    if (const auto* job = std::get_if<Job>(&order)) return runner.measure(*job);
    if (const auto* step = std::get_if<ArmOrder>(&order)) return runner.take_step(*step);
    if (const auto* calls = std::get_if<ProbedCalls>(&order))
      return runner.call_under_probe(*calls);
    if (const auto* verification = std::get_if<Verification>(&order))
      return verify(*loaded, gpu, *verification, [&] { announce({.is_at_other_size = true}); });
    if (const auto* query = std::get_if<EstimateQuery>(&order))
      return estimate_costs(*loaded, usable_cpus, *query, [&] { announce({}); });
    if (std::holds_alternative<GpuQuery>(order)) return gpu.report();
    std::vector<Need> needs;
    for (const Parameters& params : std::get<Survey>(order).cases) {
      announce({});
      needs.push_back(need_of(*loaded, gpu, params));
    }
    return needs;
  };
  try {
    for (Reply reply = loaded->description();
         send(kSocketDescriptor, reply) && receive(kSocketDescriptor, order);)
      reply = answer();
  } catch (const GpuFault& fault) {
    send(kSocketDescriptor, Reply(Fault{fault.what()}));
  }
  return 0;
}

}  // namespace opbench::harness

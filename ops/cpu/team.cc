#include "opbench/ops/cpu/team.h"

#include <omp.h>
#include <pthread.h>

#include <atomic>

#include "opbench/ops/quota.h"

namespace opbench::ops {
namespace {

constinit std::atomic<bool> is_forked_child = false;

}  // namespace

// OpenMP is asked, since under OMP_PROC_BIND this thread's own mask holds only one CPU.
int available_cpus() { return cut_to_quota(omp_get_num_procs()); }

void watch_forks() {
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, [] { is_forked_child = true; });
}

bool may_go_parallel() {
  return !is_forked_child.load(std::memory_order_relaxed) && omp_in_parallel() == 0;
}

}  // namespace opbench::ops

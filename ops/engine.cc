#include "opbench/ops/engine.h"

#include <omp.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "opbench/ops/error.h"
#include "opbench/ops/quota.h"

namespace opbench::ops {
namespace {

// OpenMP's default follows the affinity mask and OMP_NUM_THREADS, but knows nothing of quotas.
int default_team() {
  const int threads = omp_get_max_threads();
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return threads;
  return std::clamp(static_cast<int>(read_quota().cpus.value_or(threads)), 1, threads);
}

Isa default_isa() {
  const char* name = std::getenv("OPBENCH_ISA");
  if (name == nullptr || *name == '\0') return best_isa();
  std::string names;
  for (const Isa isa : runnable_isas()) {
    if (name_of(isa) == name) return isa;
    names.append(names.empty() ? "" : ", ").append(name_of(isa));
  }
  throw Error("OPBENCH_ISA is \"" + std::string(name) + "\", but this processor runs " + names);
}

}  // namespace

Engine::Engine(const Settings& settings, std::shared_ptr<Tuner> tuner)
    : settings_(settings), tuner_(std::move(tuner)) {
  if (!settings.isa) settings_.isa = default_isa();
  if (isa() > best_isa()) throw Error("this processor cannot run " + std::string(name_of(isa())));
  if (settings.threads < 0) {
    throw Error("threads must be 0 or more, not " + std::to_string(settings.threads));
  }
  settings_.threads =
      std::min(settings.threads == 0 ? default_team() : settings.threads, omp_get_thread_limit());
}

Plan Engine::plan(std::unique_ptr<Task> task) const {
  int threads = team();
  if (settings_.mode == Mode::kNever || omp_in_parallel() != 0) {
    threads = 1;
  } else if (settings_.mode == Mode::kAuto && OPBENCH_TUNING) {
    threads = tuner_->choose(task->workload(), threads);
  }
  return {std::move(task), threads};
}

}  // namespace opbench::ops

#pragma once

#include <cstdint>
#include <functional>
#include <mutex>

#include "opbench/ops/task.h"
#include "opbench/ops/tuning/memo.h"
#include "opbench/ops/tuning/policy.h"
#include "opbench/ops/tuning/probes.h"
#include "opbench/ops/tuning/profile.h"

namespace opbench::ops {

// Guidance says how one decision is to be made.
struct Guidance {
  Policy policy = {};
  double weight_scale = 1;  // The tuner multiplies the cost of every kernel by this.
  // This times a task that has a form, on one thread. Without it, the tuner goes by the weight.
  const std::function<double()>* twin = nullptr;
};

// The tuner decides how many threads a task gets. It measures each cost when that is first needed,
// and keeps it. Threads may share a tuner, and wait for each other only while it measures.
class Tuner {
 public:
  struct Estimate {
    double serial_ns = 0;
    double overhead_ns = 0;
    double crossover_ns = 0;  // It goes parallel from this serial time on. One thread gives 0.
  };

  explicit Tuner(Probes probes = machine_probes()) : probes_(std::move(probes)) {}
  // What the profile holds is never measured.
  explicit Tuner(Profile profile, Probes probes = machine_probes())
      : probes_(std::move(probes)), known_(std::move(profile)) {}

  // Returns a number of threads from 1 to `team`.
  int choose(const Workload& workload, int team, const Guidance& guidance = {});

  // Returns the time that this many threads save, if their team is awake.
  double gain_ns(const Workload& workload, int threads, int team, const Guidance& guidance = {});

  Estimate estimate(const Workload& workload, int team, const Guidance& guidance = {});

  // Returns the costs of the machine, and of the kernels that have been tuned so far.
  Profile profile() const;

 private:
  struct KernelKey {
    Loop loop;
    const char* name;
    std::uint64_t variant;

    bool operator==(const KernelKey&) const = default;
    std::uint64_t hash() const { return reinterpret_cast<std::uintptr_t>(loop) + variant; }
  };

  struct TeamKey {
    int size;

    bool operator==(const TeamKey&) const = default;
    std::uint64_t hash() const { return static_cast<std::uint64_t>(size); }
  };

  struct TeamCost {
    ForkCost fork;
    // If the machine was too busy to measure, these say when to retry and how long that wait is.
    double retry_at_ns = 0;
    double wait_ns = 0;
  };

  // This identifies an elementwise kernel on a team, under our own policy and with no weight scale.
  struct PlainKey {
    Loop loop;
    const char* name;
    std::array<std::uint64_t, 2> binding;
    int team;

    bool operator==(const PlainKey& other) const {
      return loop == other.loop && name == other.name && binding[0] == other.binding[0] &&
             binding[1] == other.binding[1] && team == other.team;
    }
    std::uint64_t hash() const { return reinterpret_cast<std::uintptr_t>(loop) + binding[0]; }
  };

  // More elements never get fewer threads, so each answer settles all sizes beyond it.
  struct Settled {
    mutable std::int64_t serial_to = -1;
    mutable std::int64_t whole_team_from = INT64_MAX;
  };

  enum class Cost { kLoop, kScalarLoop, kForm };

  static KernelKey key_of(const Workload& workload, Cost cost);
  static PlainKey plain_key_of(const Workload& workload, int team);

  int decide(const Workload& workload, int team, const Guidance& guidance);
  int decide_and_remember(const Workload& workload, int team);
  double element_ns(const Workload& workload, Cost cost, const Guidance& guidance);
  double serial_ns(const Workload& workload, const Guidance& guidance);
  const ForkCost& fork_cost(int team);
  const CacheCost& cache_cost(double bytes);

  double measure_kernel(const Workload& workload, Cost cost, const Guidance& guidance);
  const TeamCost& measure_team(int team, const TeamCost* stale);
  const CacheCost& measure_caches();

  Probes probes_;
  mutable std::mutex mutex_;  // It guards known_, and additions to the other members.
  Profile known_;
  Memo<KernelKey, double, 9> kernels_;
  Memo<TeamKey, TeamCost, 3> teams_;
  Memo<PlainKey, Settled, 12> settled_;
  std::atomic<const CacheCost*> caches_ = nullptr;
};

}  // namespace opbench::ops

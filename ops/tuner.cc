#include "opbench/ops/tuner.h"

#include <algorithm>
#include <bit>
#include <string>

#include "opbench/ops/cpu/parallel.h"

namespace opbench::ops {
namespace {

// No fork pays for less work than this, so the tuner starts no thread to find out.
constexpr double kLeastWorthNs = 400;
// A task that costs more than this by its weight goes parallel whatever its form. With few bytes it
// must cost ten times that, since a plain copy can be so much faster than its weight says.
constexpr double kTwinBelowNs = 20e3;
constexpr double kTwinBelowBytes = 512 << 10;
// A fork that took longer than this waited for a core.
constexpr double kSpoiledForkNs = 100e3;
constexpr double kFirstRetryNs = 1e9;
// Every core's own cache holds at least this much.
constexpr double kSurelyCachedBytes = 256 << 10;
constexpr CacheCost kAllCached{};

int octave_of(const Workload& workload) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(workload.elements))) - 1;
}

// Returns the name under which a profile stores the workload's cost.
std::string label_of(const Workload& workload, bool with_form) {
  const Runner& runner = *workload.runner;
  const Binding& binding = runner.binding();
  std::string label(workload.name);
  const auto add = [&](std::string_view before, std::string_view text) {
    label.append(before).append(text);
  };
  add("/", kPassNames[static_cast<std::size_t>(workload.pass)]);
  add("/", name_of(binding.input));
  if (binding.output != binding.input) add("/to=", name_of(binding.output));
  for (std::size_t k = 0; k < runner.kernel().outputs; ++k) {
    if (binding.requests[k] == Request::kWrite) continue;
    add(k == 0 ? "/request=" : "/request2=",
        kRequestNames[static_cast<std::size_t>(binding.requests[k])]);
  }
  if (runner.isa() != best_isa()) add("/isa=", name_of(runner.isa()));
  if (with_form)
    label +=
        "/form=" + std::to_string(workload.form) + "/size=2^" + std::to_string(octave_of(workload));
  return label;
}

double bytes_of(const Workload& workload) {
  return static_cast<double>(workload.elements * workload.runner->element_bytes());
}

int most_threads(const Workload& workload, int team) {
  const std::int64_t pieces =
      workload.pieces > 0 ? workload.pieces : (workload.elements + kGrain - 1) / kGrain;
  return static_cast<int>(std::min<std::int64_t>(pieces, team));
}

}  // namespace

inline Tuner::KernelKey Tuner::key_of(const Workload& workload, Cost cost) {
  const Binding& binding = workload.runner->binding();
  const auto field = [](auto value, int shift) {
    return static_cast<std::uint64_t>(value) << shift;
  };
  const std::uint64_t form =
      cost == Cost::kForm ? field(workload.form, 32) | field(octave_of(workload), 24) : 0;
  return {workload.runner->loop(), workload.name.data(),
          form | field(cost, 20) | field(workload.pass, 16) | field(binding.input, 12) |
              field(binding.output, 8) | field(binding.requests[0], 4) |
              field(binding.requests[1], 0)};
}

inline Tuner::PlainKey Tuner::plain_key_of(const Workload& workload, int team) {
  const Runner& runner = *workload.runner;
  return {runner.loop(), workload.name.data(),
          std::bit_cast<std::array<std::uint64_t, 2>>(runner.binding()), team};
}

inline double Tuner::element_ns(const Workload& workload, Cost cost, const Guidance& guidance) {
  const double* known = kernels_.find(key_of(workload, cost));
  return known != nullptr ? *known : measure_kernel(workload, cost, guidance);
}

inline double Tuner::serial_ns(const Workload& workload, const Guidance& guidance) {
  const double elements = static_cast<double>(workload.elements) * guidance.weight_scale;
  if (guidance.policy.rule == Policy::Rule::kLinear)
    return elements * element_ns(workload, Cost::kScalarLoop, guidance);
  if (workload.form != 0) {
    if (const double* known = kernels_.find(key_of(workload, Cost::kForm)))
      return elements * *known;
  }
  const double by_weight = workload.weight * element_ns(workload, Cost::kLoop, guidance);
  const bool needs_twin = workload.form != 0 && guidance.twin != nullptr &&
                          by_weight * static_cast<double>(workload.elements) <
                              kTwinBelowNs * (bytes_of(workload) < kTwinBelowBytes ? 10 : 1);
  return elements * (needs_twin ? measure_kernel(workload, Cost::kForm, guidance) : by_weight);
}

inline const ForkCost& Tuner::fork_cost(int team) {
  const TeamCost* known = teams_.find({team});
  const bool holds =
      known != nullptr && (known->retry_at_ns == 0 || probes_.now_ns() < known->retry_at_ns);
  return (holds ? *known : measure_team(team, known)).fork;
}

inline const CacheCost& Tuner::cache_cost(double bytes) {
  if (bytes <= kSurelyCachedBytes) return kAllCached;
  const CacheCost* known = caches_.load(std::memory_order_acquire);
  return known != nullptr ? *known : measure_caches();
}

int Tuner::choose(const Workload& workload, int team, const Guidance& guidance) {
  if (workload.form != 0 || guidance.policy.rule != Policy::Rule::kOurs ||
      guidance.weight_scale != 1) {
    return decide(workload, team, guidance);
  }
  if (const Settled* settled = settled_.find(plain_key_of(workload, team))) {
    if (workload.elements <= std::atomic_ref(settled->serial_to).load(std::memory_order_relaxed))
      return 1;
    if (workload.elements >=
        std::atomic_ref(settled->whole_team_from).load(std::memory_order_relaxed))
      return team;
  }
  return decide_and_remember(workload, team);
}

[[gnu::noinline]] int Tuner::decide_and_remember(const Workload& workload, int team) {
  const TeamCost* before = teams_.find({team});
  const int threads = decide(workload, team, {});
  // An answer that rests on a spoiled fork must not outlast it.
  const TeamCost* cost = teams_.find({team});
  if (cost != before || (cost != nullptr && cost->retry_at_ns != 0)) return threads;
  if (threads != 1 && threads != team) return threads;
  const PlainKey key = plain_key_of(workload, team);
  const Settled* settled = settled_.find(key);
  if (settled == nullptr) {
    const std::scoped_lock lock(mutex_);
    settled = &settled_.add(key, {});
  }
  // If another thread's bound is lost here, it is only worked out again.
  std::atomic_ref(threads == 1 ? settled->serial_to : settled->whole_team_from)
      .store(workload.elements, std::memory_order_relaxed);
  return threads;
}

[[gnu::noinline]] int Tuner::decide(const Workload& workload, int team, const Guidance& guidance) {
  if (guidance.policy.rule == Policy::Rule::kByGrain) {
    return static_cast<int>(
        std::clamp<std::int64_t>((workload.elements - 1) / guidance.policy.grain + 1, 1, team));
  }
  const int most = most_threads(workload, team);
  if (most <= 1) return 1;
  const double ns = serial_ns(workload, guidance);
  if (ns < kLeastWorthNs) return 1;
  const ForkCost& fork = fork_cost(team);
  if (guidance.policy.rule == Policy::Rule::kLinear) return fork.ns + ns / team < ns ? team : 1;
  // Caches can only add to the work, and there is enough for every thread without them.
  if (ns > 2 * fork.ns && ns >= fork.worker_ns * most * most) return most;
  const double bytes = bytes_of(workload) * guidance.weight_scale;
  return best_threads({ns, bytes, most}, team, fork, cache_cost(bytes));
}

double Tuner::gain_ns(const Workload& workload, int threads, int team, const Guidance& guidance) {
  const Demand demand{serial_ns(workload, guidance), bytes_of(workload) * guidance.weight_scale};
  const CacheCost& caches = cache_cost(demand.bytes);
  return std::max(
      work_ns(demand, 1, caches) - predict_ns(demand, threads, team, fork_cost(team), caches), 0.0);
}

Tuner::Estimate Tuner::estimate(const Workload& workload, int team, const Guidance& guidance) {
  if (workload.elements == 0) return {};
  const double bytes = bytes_of(workload) * guidance.weight_scale;
  const bool is_ours = guidance.policy.rule == Policy::Rule::kOurs;
  Estimate estimate{
      work_ns({serial_ns(workload, guidance), bytes}, 1, is_ours ? cache_cost(bytes) : kAllCached)};
  if (team <= 1) return estimate;
  const ForkCost& fork = fork_cost(team);
  estimate.overhead_ns = fork.ns;
  estimate.crossover_ns = HUGE_VAL;
  for (int threads = is_ours ? 2 : team; threads <= team; ++threads) {
    const double overhead_ns = predict_ns({}, threads, team, fork, kAllCached);
    estimate.crossover_ns = std::min(
        estimate.crossover_ns, std::max(overhead_ns * threads / (threads - 1), kLeastWorthNs));
  }
  return estimate;
}

Profile Tuner::profile() const {
  const std::scoped_lock lock(mutex_);
  Profile profile = known_;
  profile.machine = machine_kind();
  return profile;
}

double Tuner::measure_kernel(const Workload& workload, Cost cost, const Guidance& guidance) {
  const KernelKey key = key_of(workload, cost);
  const std::scoped_lock lock(mutex_);
  if (const double* known = kernels_.find(key)) return *known;
  const Runner& runner = *workload.runner;
  if (cost == Cost::kScalarLoop) {
    return kernels_.add(
        key, (probes_.scalar_element_ns ? probes_.scalar_element_ns : probes_.element_ns)(runner));
  }
  const std::string label = label_of(workload, cost == Cost::kForm);
  if (const auto stored = known_.kernels.find(label); stored != known_.kernels.end())
    return kernels_.add(key, stored->second);
  const double ns = cost == Cost::kForm
                        ? (*guidance.twin)() / static_cast<double>(workload.elements)
                        : probes_.element_ns(runner);
  if (!workload.name.empty()) known_.kernels[label] = ns;
  return kernels_.add(key, ns);
}

const Tuner::TeamCost& Tuner::measure_team(int team, const TeamCost* stale) {
  const std::scoped_lock lock(mutex_);
  if (const TeamCost* known = teams_.find({team}); known != stale) return *known;
  if (known_.forks.contains(team)) return teams_.add({team}, {known_.forks[team]});
  const double ns = probes_.fork_join_ns(team);
  // A thread's cost counts even if it is too small to measure, since it could be doing other work.
  ForkCost fork{ns, ns / (8 * team)};
  if (ns > kSpoiledForkNs && probes_.now_ns) {
    const double wait_ns = stale == nullptr ? kFirstRetryNs : 2 * stale->wait_ns;
    return teams_.add({team}, {fork, probes_.now_ns() + wait_ns, wait_ns});
  }
  if (team > 2 && probes_.idle_fork_join_ns) {
    fork.worker_ns = std::max(fork.worker_ns, (ns - probes_.idle_fork_join_ns(team)) / (team - 2));
  }
  return teams_.add({team}, {known_.forks[team] = fork});
}

const CacheCost& Tuner::measure_caches() {
  const std::scoped_lock lock(mutex_);
  if (!known_.caches && probes_.caches) known_.caches = probes_.caches();
  const CacheCost& cost = known_.caches ? *known_.caches : kAllCached;
  caches_.store(&cost, std::memory_order_release);
  return cost;
}

}  // namespace opbench::ops

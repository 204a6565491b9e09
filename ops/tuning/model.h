#pragma once

#include <algorithm>
#include <cmath>

// This models a call on some of a team's threads. The whole team always wakes, since OpenMP
// rebuilds a team that changes size. A thread without work only waits.
namespace opbench::ops {

struct ForkCost {
  double ns = 0;         // A fork and join take this long when every thread has work.
  double worker_ns = 0;  // Each thread that has work adds this much of `ns`.
};

struct CacheCost {
  double private_bytes = HUGE_VAL;  // One core keeps this much for itself from call to call.
  double far_ns_per_byte = 0;       // Data beyond that costs this much.
};

struct Demand {
  double compute_ns = 0;  // One thread takes this long with the data in its own caches.
  double bytes = 0;
  int most_threads = 1;  // The work has pieces for this many threads, at most the team.
};

// Returns the time of all threads together. Each has a share of the data, which may fit its caches
// where the whole does not.
inline double work_ns(const Demand& demand, int threads, const CacheCost& caches) {
  const bool spills = demand.bytes > caches.private_bytes * threads;
  return spills ? std::max(demand.compute_ns, demand.bytes * caches.far_ns_per_byte)
                : demand.compute_ns;
}

inline double predict_ns(const Demand& demand, int threads, int team, const ForkCost& fork,
                         const CacheCost& caches) {
  if (threads == 1) return work_ns(demand, 1, caches);
  return fork.ns - fork.worker_ns * (team - threads) + work_ns(demand, threads, caches) / threads;
}

// Returns the number of threads with the least predicted time.
inline int best_threads(const Demand& demand, int team, const ForkCost& fork,
                        const CacheCost& caches) {
  const int most = demand.most_threads;
  // Returns the count at which one more thread saves as much as it adds.
  const auto balance = [&](double ns) {
    if (most == 2 || ns >= fork.worker_ns * most * most) return most;
    return std::clamp(static_cast<int>(std::lround(std::sqrt(ns / fork.worker_ns + 0.25))), 2,
                      most);
  };
  const auto time = [&](int threads) { return predict_ns(demand, threads, team, fork, caches); };
  const double serial_ns = work_ns(demand, 1, caches);
  int best = balance(serial_ns);
  if (serial_ns > demand.compute_ns && demand.bytes <= caches.private_bytes * most) {
    const int fitting = std::max(static_cast<int>(std::ceil(demand.bytes / caches.private_bytes)),
                                 balance(demand.compute_ns));
    if (time(fitting) < time(best)) best = fitting;
  }
  return time(best) < serial_ns ? best : 1;
}

}  // namespace opbench::ops

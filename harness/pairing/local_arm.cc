#include "harness/pairing/local_arm.h"

#include <algorithm>
#include <cmath>

#include "results/judge/estimate.h"

namespace opbench::harness {
namespace {

constexpr std::int64_t kMostCalls = 1 << 20;
// A call this long is timed only once to size a turn.
constexpr double kVeryLongCallNs = 20e6;

}  // namespace

// Returns the time of all the calls. The waits for a core within that time are added up on request.
double LocalArm::time_calls(std::int64_t calls, bool warms, double* waited_ns) const {
  routine_.announce();
  const std::int64_t steady = drift_.restore ? drift_.steady_calls : INT64_MAX;
  const std::int64_t untimed = warms && steady > 1 ? 1 : 0;
  const auto waited = [&] { return waited_ns == nullptr ? 0 : routine_.waited_ns(threads > 1); };
  double total = 0;
  for (std::int64_t left = calls; left > 0;) {
    const std::int64_t batch = std::min(left, steady - untimed);
    if (drift_.restore) drift_.restore();
    const double waited_before = waited();
    if (untimed > 0) routine_.run(untimed);
    const double start = clock_();
    if (!routine_.time_ns) routine_.run(batch);
    const double ns = routine_.time_ns ? routine_.time_ns(batch, drift_.restore) : clock_() - start;
    if (waited_ns != nullptr) *waited_ns += std::min(waited() - waited_before, ns);
    total += ns;
    left -= batch;
  }
  return std::max(total, 1.0);
}

Sample LocalArm::fit_turn() const {
  std::int64_t calls = 1;
  double ns = time_calls(calls, false);
  // The lesser of two timings counts, since one may have been preempted.
  while (calls > 1 || ns < kVeryLongCallNs) {
    ns = std::min(ns, time_calls(calls, false));
    if (ns + drift_.pause_ns * static_cast<double>(calls) >= kLocalTurnNs / 8 ||
        calls >= kMostCalls)
      break;
    calls *= 4;
    ns = time_calls(calls, false);
  }
  ns /= static_cast<double>(calls);
  return {ns, std::clamp<std::int64_t>(std::llround(kLocalTurnNs / (ns + drift_.pause_ns)), 1,
                                       kMostCalls)};
}

Sample LocalArm::calibrate(const Turn& /*turn*/) {
  const Sample fit = fit_turn();
  knows_drift_ = true;
  if (!routine_.count_steady_calls || 2 * fit.calls <= drift_.wanted_calls) return fit;
  drift_.wanted_calls = 2 * fit.calls;
  drift_.steady_calls = routine_.count_steady_calls(drift_.wanted_calls);
  return fit.calls > 1 ? fit_turn() : fit;
}

// On a virtual machine, interrupts land in many turns. The median of a turn's parts escapes them.
Sample LocalArm::sample(const Turn& turn) {
  const bool has_team = threads > 1;
  const double waited_before = routine_.waited_ns(has_team);
  const std::int64_t parts = routine_.time_ns ? 1 : turn.calls >= 5 ? 5 : turn.calls >= 3 ? 3 : 1;
  std::vector<double> per_call(static_cast<std::size_t>(parts));
  for (std::int64_t part = 0; double& value : per_call) {
    // Restoring draws every tensor to this core, so other threads must fetch their shares again.
    const bool warms = turn.warms && (part == 0 || drift_.restore);
    const std::int64_t calls = (turn.calls + part++) / parts;
    value = time_calls(calls, warms) / static_cast<double>(calls);
  }
  threads = routine_.threads_used();
  return {results::median(per_call), turn.calls, routine_.waited_ns(has_team) - waited_before,
          routine_.was_throttled()};
}

Sample LocalArm::run(const Turn& turn) {
  if (routine_.count_steady_calls && !knows_drift_) calibrate(turn);
  Sample sample{.calls = turn.calls};
  sample.ns =
      time_calls(turn.calls, turn.warms && drift_.restore && threads > 1, &sample.waited_ns) /
      static_cast<double>(turn.calls);
  threads = routine_.threads_used();
  sample.is_throttled = routine_.was_throttled();
  return sample;
}

}  // namespace opbench::harness

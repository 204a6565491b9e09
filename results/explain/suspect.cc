#include "results/explain/suspect.h"

#include <cmath>

namespace opbench::results {

constexpr double kLeastSuspectShare = 0.25;

Suspect suspect_of(const Explanation& evidence) {
  const Profile& before = evidence.baseline;
  const Profile& now = evidence.candidate;
  const bool by_count =
      evidence.id.params["metric"] == "instructions" && before.counts && now.counts;
  Suspect suspect;
  suspect.name = function_with_most(now, [&](const std::string& name, const Function& f) {
    const Function& old = before.function(name);
    if (!f.is_own || (f.share == 0 && f.instructions == 0)) return -HUGE_VAL;
    return by_count ? f.instructions - old.instructions
                    : now.ns_of(f.share) - before.ns_of(old.share);
  });
  const auto lost_time = [&](const std::string& name, const Function& f) {
    if (!f.is_own) return -HUGE_VAL;
    return before.ns_of(f.share) -
           std::min(now.ns_of(now.function(name).share), before.ns_of(f.share) / 2);
  };
  suspect.baseline_name = before.function(suspect.name).share >= 0.05
                              ? suspect.name
                              : function_with_most(before, lost_time);
  // A loop that has gained little says nothing of the loss, however it has changed.
  const double gained_ns = now.ns_of(now.function(suspect.name).share) -
                           before.ns_of(before.function(suspect.name).share);
  if (!by_count && gained_ns < kLeastSuspectShare * (now.ns_of(1) - before.ns_of(1)))
    return suspect;
  suspect.loop = hot_loop(now.function(suspect.name).code);
  suspect.baseline_loop = hot_loop(before.function(suspect.baseline_name).code);
  return suspect;
}

}  // namespace opbench::results

#include "results/explain/suspect.h"

namespace opbench::results {

Suspect suspect_of(const Explanation& evidence) {
  const Profile& before = evidence.baseline;
  const Profile& now = evidence.candidate;
  const bool by_count =
      evidence.id.params["metric"] == "instructions" && before.counts && now.counts;
  Suspect suspect;
  suspect.name = function_with_most(now, [&](const std::string& name, const Function& f) {
    const Function& old = before.function(name);
    return by_count ? f.instructions - old.instructions
                    : now.ns_of(f.share) - before.ns_of(old.share);
  });
  const auto lost_time = [&](const std::string& name, const Function& f) {
    return before.ns_of(f.share) -
           std::min(now.ns_of(now.function(name).share), before.ns_of(f.share) / 2);
  };
  suspect.baseline_name = before.function(suspect.name).share >= 0.05
                              ? suspect.name
                              : function_with_most(before, lost_time);
  suspect.loop = hot_loop(now.function(suspect.name).code);
  suspect.baseline_loop = hot_loop(before.function(suspect.baseline_name).code);
  return suspect;
}

}  // namespace opbench::results

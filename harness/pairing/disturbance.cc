#include "harness/pairing/disturbance.h"

#include <algorithm>

#include "results/judge/estimate.h"

namespace opbench::harness {

bool Disturbance::is_heavy() const {
  Times all;
  for (const Times& round : rounds_) all = {all.ns + round.ns, all.waited_ns + round.waited_ns};
  return !all.is_quiet();
}

bool Disturbance::is_worth_outlasting() const {
  const auto quiet = static_cast<std::size_t>(std::ranges::count_if(rounds_, &Times::is_quiet));
  return is_heavy() && quiet > 0 && quiet < results::kMinPairs;
}

// A series stops for good once it stops, so its samples are those of the first rounds.
std::optional<std::vector<results::Trial>> Disturbance::quiet_rounds_of(
    std::vector<results::Trial> trials) const {
  for (results::Trial& trial : trials) {
    for (std::vector<double>* values : {&trial.candidate.values, &trial.baseline.values}) {
      if (values->empty()) continue;
      std::vector<double> kept;
      for (std::size_t i = 0; i < values->size(); ++i) {
        if (rounds_[i].is_quiet()) kept.push_back((*values)[i]);
      }
      if (kept.size() < results::kMinPairs) return std::nullopt;
      *values = kept;
    }
  }
  return trials;
}

}  // namespace opbench::harness

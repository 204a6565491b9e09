#include "results/judge/rivals.h"

#include "results/judge/estimate.h"
#include "results/judge/outputs.h"
#include "results/judge/slowdown.h"
#include "results/judge/steadiness.h"

namespace opbench::results {
namespace {

// The samples leave out what only some calls pay, so each side's share of that is put back.
Interval ratio_of(const Entrant& over, const Entrant& under) {
  const auto surcharge = [](const Entrant& one) {
    return paid_value(one.trials) / typical_value(one.trials);
  };
  std::vector<Interval> ratios;
  for (std::size_t i = 0; i < std::min(over.trials.size(), under.trials.size()); ++i)
    ratios.push_back(
        paired_ratio(over.trials[i].candidate.values, under.trials[i].candidate.values));
  const auto [estimate, low, high] = across_processes(ratios);
  const double factor = surcharge(over) / surcharge(under);
  return {estimate * factor, low * factor, high * factor};
}

void compare_outputs(const std::vector<Entrant>& entrants, const Entrant& own, Standing& standing) {
  using enum Standing::Outputs;
  for (const Entrant& other : entrants) {
    if (&other == &own || !own.sketch || !other.sketch) continue;
    standing.outputs = kOtherInputs;
    if (own.sketch->inputs.empty() || !have_same_inputs(*own.sketch, *other.sketch)) continue;
    standing.difference = find_difference(*own.sketch, *other.sketch);
    standing.outputs = standing.difference.empty() ? kAgree : kDiffer;
    return;
  }
}

}  // namespace

std::vector<std::optional<Standing>> judge_rivals(const std::vector<Entrant>& entrants,
                                                  double threshold) {
  std::vector<std::optional<Standing>> standings;
  for (const Entrant& own : entrants) {
    standings.emplace_back();
    if (own.trials.empty()) continue;
    Standing& standing = standings.back().emplace(
        Standing{paid_value(own.trials), own.trials.back().candidate.threads});
    // Times that were taken apart need not have the ratio that the pairs found.
    if (&own != entrants.data() && standings[0]) {
      standing.ratio = ratio_of(own, entrants[0]);
      standing.ns = standings[0]->ns * standing.ratio->estimate;
    }
    standing.wins = std::ranges::none_of(entrants, [&](const Entrant& other) {
      if (other.trials.empty() || &other == &own) return false;
      const Interval ratio = ratio_of(own, other);
      return ratio.low > 1 && ratio.estimate > 1 + threshold;
    });
    compare_outputs(entrants, own, standing);
  }
  return standings;
}

}  // namespace opbench::results

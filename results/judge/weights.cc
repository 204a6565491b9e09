#include "results/judge/weights.h"

#include <algorithm>
#include <cmath>

namespace opbench::results {
namespace {

void spend(Spending& spending, const CaseResult& c, double calls) {
  // The verdict `environment` has a ratio to history, and none to its baseline. Unchanged code has
  // none if its times were noisy.
  const Interval ratio =
      c.verdict == Verdict::kEnvironment ? Interval() : c.ratio.value_or(Interval());
  const double before_ns = calls * c.value.value() / ratio.estimate;
  spending.calls += calls;
  spending.before_ns += before_ns;
  spending.now_ns += before_ns * ratio.estimate;
  spending.low_ns += before_ns * ratio.low;
  spending.high_ns += before_ns * ratio.high;
}

}  // namespace

std::vector<WeightedChange> weighted_changes(const Run& run) {
  std::map<std::string, WeightedChange> subjects;
  std::map<std::pair<std::string, std::string>, Spending> operators;
  for (const CaseResult& c : run.cases) {
    const bool is_whole = c.counters.contains("whole");
    const double weight = c.counters.contains("weight") ? c.counters.at("weight") : 0;
    if ((!is_whole && !(weight > 0)) || !c.time_ns() ||
        contains({"always", "never"}, c.params["mode"]))
      continue;
    WeightedChange& change = subjects[c.library];
    if (!c.ratio && c.verdict != Verdict::kSame) {
      change.uncompared += is_whole ? 0 : 1;
    } else if (is_whole) {
      spend(change.whole ? *change.whole : change.whole.emplace(), c, 1);
    } else {
      spend(change.total, c, weight);
      spend(operators[{c.library, family_of(c.name, c.params)}], c, weight);
    }
  }
  for (auto& [key, spending] : operators) {
    spending.name = key.second;
    subjects[key.first].operators.push_back(spending);
  }
  std::vector<WeightedChange> changes;
  for (auto& [library, change] : subjects) {
    change.total.name = library;
    std::ranges::stable_sort(change.operators, std::greater(),
                             [](const Spending& one) { return std::abs(one.gain_ns()); });
    if (!change.operators.empty()) changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace opbench::results

#include "results/judge/outputs.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "results/report/units.h"

namespace opbench::results {
namespace {

// With random signs, an error in every element moves a sum by that share of the block's norm. Where
// a block's terms have cancelled, a typical block gives the scale.
std::string compare_sketches(const Sketch& ours, const Sketch& theirs) {
  if (ours.elements != theirs.elements)
    return fmt::format("it has {}, not {}", count_of(ours.elements, "element"),
                       format_count(theirs.elements));
  if (ours.not_finite != theirs.not_finite)
    return fmt::format("it has {} that are infinite or NaN, not {}",
                       count_of(ours.not_finite, "element"), format_count(theirs.not_finite));
  if (ours.sums.empty()) return "";
  std::vector<double> norms = theirs.norms;
  std::ranges::sort(norms);
  const double typical = norms[norms.size() / 2];
  double worst = std::max(ours.tolerance, theirs.tolerance);
  std::optional<std::int64_t> first;
  for (std::size_t k = 0; k < ours.sums.size(); ++k) {
    const double gap = std::max(std::abs(ours.sums[k] - theirs.sums[k]),
                                std::abs(ours.norms[k] - theirs.norms[k]));
    const double share = gap / std::max({ours.norms[k], theirs.norms[k], typical});
    if (!(share > worst)) continue;
    worst = share;
    first = static_cast<std::int64_t>(k) * ours.block_length();
  }
  if (!first) return "";
  const std::int64_t last = std::min(*first + ours.block_length(), ours.elements) - 1;
  return fmt::format("{} by about {:g}%",
                     last == *first ? fmt::format("element {} differs", last)
                                    : fmt::format("elements {} to {} differ", *first, last),
                     std::stod(fmt::format("{:.1e}", 100 * worst)));
}

}  // namespace

std::string find_difference(const CallSketch& ours, const CallSketch& theirs) {
  if (ours.outputs.size() != theirs.outputs.size())
    return fmt::format("it has {}, not {}", count_of(std::ssize(ours.outputs), "output"),
                       theirs.outputs.size());
  for (std::size_t k = 0; k < ours.outputs.size(); ++k) {
    const std::string difference = compare_sketches(ours.outputs[k], theirs.outputs[k]);
    if (!difference.empty())
      return ours.outputs.size() > 1 ? fmt::format("in output {}, {}", k, difference) : difference;
  }
  return "";
}

bool have_same_inputs(const CallSketch& ours, const CallSketch& theirs) {
  if (ours.inputs.size() > theirs.inputs.size()) return have_same_inputs(theirs, ours);
  return ours.inputs.empty() == theirs.inputs.empty() &&
         std::ranges::all_of(ours.inputs, [&](const Sketch& one) {
           return std::ranges::any_of(theirs.inputs, [&](const Sketch& other) {
             return compare_sketches(one, other).empty();
           });
         });
}

OutputChange judge_outputs(std::span<const PairedOutputs> processes) {
  const auto shows_change = [&](const PairedOutputs& one) {
    return have_same_inputs(one.candidate, one.baseline) &&
           !find_difference(one.candidate, one.baseline).empty() &&
           find_difference(one.candidate, processes[0].candidate).empty() &&
           find_difference(one.baseline, processes[0].baseline).empty();
  };
  if (processes.empty() || !std::ranges::all_of(processes, shows_change)) return {};
  if (processes.size() == 1) return {.pending = true};
  return {find_difference(processes[0].candidate, processes[0].baseline)};
}

}  // namespace opbench::results

#include "results/judge/audit.h"

#include "results/judge/slowdown.h"

namespace opbench::results {
namespace {

// Without a whole look at the modes, they differ from auto by what the regions do.
Decision decision_from_regions(const Audit& audit, std::span<const Trial> trials) {
  Decision decision{};
  decision.always_ns = decision.auto_ns = decision.never_ns = typical_value(trials);
  decision.threads_used = trials.back().candidate.threads;
  for (const Region& region : audit.regions) {
    if (!region.other_ns()) continue;
    const double change_ns = region.calls * (*region.other_ns() - region.auto_ns);
    double& ns = region.is_parallel() ? decision.never_ns : decision.always_ns;
    ns = std::max(ns + change_ns, region.calls * *region.other_ns());
  }
  return decision;
}

// Returns why the case is not wholly audited, or empty text.
std::string gap_in(const Audit& audit, int threads, bool has_choice) {
  if (!audit.gap.empty() || has_choice) return audit.gap;
  if (audit.regions.empty() && threads == 1)
    return "it entered no OpenMP region, so any threshold lies outside a pragma";
  if (threads > 1 && std::ranges::none_of(audit.regions, &Region::is_parallel))
    return "its threads follow neither an OpenMP region nor OMP_NUM_THREADS";
  return "";
}

}  // namespace

DecisionState with_regions(std::optional<DecisionState> whole, const Audit& audit,
                           std::span<const Trial> trials) {
  const bool has_choice = whole && whole->has_choice;
  DecisionState state = has_choice ? *whole : DecisionState{decision_from_regions(audit, trials)};
  Decision& decision = state.decision;
  if (!has_choice) decision.verdict = Ruling::kRight;
  decision.regions = audit.regions;
  const auto first = [&](Ruling ruling) {
    return std::ranges::find(audit.regions, ruling, &Region::verdict);
  };
  if (const auto worst = first(Ruling::kWrong); worst != audit.regions.end()) {
    const Interval& ratio = worst->ratio.value();
    if (decision.verdict != Ruling::kWrong || ratio.estimate > decision.regret.estimate)
      decision.regret = ratio;
    double& other_ns = worst->is_parallel() ? decision.never_ns : decision.always_ns;
    other_ns = std::min(other_ns, decision.auto_ns / ratio.estimate);
    decision.verdict = Ruling::kWrong;
    decision.success = false;
    decision.note.clear();
    state.pending = false;
  }
  if (decision.verdict != Ruling::kRight) return state;
  if (const auto unclear = first(Ruling::kInconclusive); unclear != audit.regions.end()) {
    decision.verdict = Ruling::kInconclusive;
    decision.note = "for a region, " + unclear->note;
  } else if (std::string gap = gap_in(audit, decision.threads_used, has_choice); !gap.empty()) {
    decision.verdict = Ruling::kNotAudited;
    decision.note = std::move(gap);
  } else if (!has_choice) {
    decision.success = true;
  }
  return state;
}

bool are_alike(const Region& a, const Region& b) {
  return a.module == b.module && a.function == b.function && a.is_parallel() == b.is_parallel();
}

bool errs_within(std::span<const Region> regions, std::span<const Region> others) {
  return std::ranges::all_of(regions, [&](const Region& region) {
    const auto counts = [&](const Region& one) { return one.is_wrong() && are_alike(one, region); };
    return std::ranges::count_if(regions, counts) <= std::ranges::count_if(others, counts);
  });
}

// A case that was judged only as a whole stands for all its regions that err the same way.
bool errs_within(const Decision& decision, const Decision& other) {
  const bool was_parallel = other.threads_used > 1;
  if (!decision.has_wrong_regions()) return (decision.threads_used > 1) == was_parallel;
  if (other.has_wrong_regions()) return errs_within(decision.regions, other.regions);
  return std::ranges::all_of(decision.regions, [&](const Region& region) {
    return !region.is_wrong() || region.is_parallel() == was_parallel;
  });
}

// A threshold may have moved out of its pragma, and then leaves nothing to audit.
bool shows_fixed(const Decision& now, const Decision& wrong) {
  const bool is_gone = now.verdict == Ruling::kNotAudited && now.threads_used == 1;
  if (!wrong.has_wrong_regions())
    return now.verdict == Ruling::kRight || (is_gone && wrong.threads_used > 1);
  if (now.regions.empty()) return is_gone;
  return std::ranges::none_of(wrong.regions, [&](const Region& old) {
    return old.is_wrong() && std::ranges::any_of(now.regions, [&](const Region& region) {
             return are_alike(region, old) && !region.is_nested() &&
                    region.verdict != Ruling::kRight;
           });
  });
}

}  // namespace opbench::results

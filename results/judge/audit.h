#pragma once

#include "results/judge/decision.h"

// These functions relate the regions of an audited case to its decision.
namespace opbench::results {

// Returns the case's decision. `whole` compares the whole case on one thread and on all, if that
// was done. The decision is wrong if that is or a region is, and right only if nothing escaped
// both.
DecisionState with_regions(std::optional<DecisionState> whole, const Audit& audit,
                           std::span<const Trial> trials);

// Returns whether two builds have one region that makes one choice. Lines and offsets move with
// every edit, so they do not count, and the regions of one function look alike.
bool are_alike(const Region& a, const Region& b);

// Returns whether each wrong region has a wrong one like it, of its own, among the others.
bool errs_within(std::span<const Region> regions, std::span<const Region> others);
// Returns whether a wrong decision errs in no way that another did not.
bool errs_within(const Decision& decision, const Decision& other);

// Returns whether a decision that is not wrong shows that an earlier wrong one is gone.
bool shows_fixed(const Decision& now, const Decision& wrong);

}  // namespace opbench::results

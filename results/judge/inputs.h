#pragma once

#include <set>

#include "results/judge/pairing.h"

// A pair sees only what differs between its builds. So these functions look for a change in a file
// that both use.
namespace opbench::results {

// This is what a build must use if it is to be the build that it was.
struct Reference {
  Inputs inputs = {};
  // It is the run in which the build used these and no others. If it is 0, the build is a side of a
  // comparison, and these are its own versions of the other side's files.
  std::int64_t run = 0;
};

// Adds each recorded input again under the path that it may have now, as when a checkout has moved.
// That is the path of a new input of the same name, and of those the one that ends most alike.
Inputs with_moved_inputs(Inputs recorded, const Inputs& now);

bool have_same_contents(const Inputs& first, const Inputs& second);

// Returns how the inputs that a build uses now differ from its reference. The paths in `gone` no
// longer exist.
BlindSpot compare_inputs(const Reference& reference, const Inputs& now,
                         const std::set<std::string>& gone);

}  // namespace opbench::results

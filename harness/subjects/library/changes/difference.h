#pragma once

#include "harness/subjects/library/changes/pieces.h"

namespace opbench::harness {

// Returns the candidate's functions that the baseline has no equal of, or that refer to such data.
// Throws std::runtime_error if data has changed that no function can be held to account for.
std::vector<Piece> changed_functions(const std::vector<Piece>& baseline,
                                     const std::vector<Piece>& candidate);

}  // namespace opbench::harness

#pragma once

#include <vector>

#include "results/run.h"

namespace opbench::results {

struct Rename {
  Case from;
  Case to;
  bool is_guessed = false;  // The names are not alike, so `to` may be another benchmark altogether.
};

// Returns the cases that were clearly renamed, in the order of `added`. A family is a program's
// benchmark up to the first slash, or an operator. It is renamed as a whole, and each of its cases
// keeps its arguments, axes and metric. So BM_sort/8 may become BM_order/8, but never BM_sort/16.
std::vector<Rename> find_renames(const std::vector<Case>& gone, const std::vector<Case>& added);

// A guess holds only if the pair finds the case as fast as its former self. If it does not, this
// makes the result that of a new case, and returns that of the missing one.
std::optional<CaseResult> refute_guess(CaseResult& result, const Case& former);

}  // namespace opbench::results

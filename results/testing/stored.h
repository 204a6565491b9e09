#pragma once

#include "results/gate/baselines.h"
#include "results/store/ancestry.h"
#include "results/testing/examples.h"

namespace opbench::results {

// A run outside git descends from every stored one.
inline Lineage whole_line(Database& database, const std::string& library = "builtin") {
  return {read_ancestry(database), {.library = library}};
}

inline auto baselines_in(Database& database, const Machine& machine = example_info().machine) {
  return read_baselines(database, whole_line(database), machine);
}

}  // namespace opbench::results

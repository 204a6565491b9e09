#pragma once

#include "harness/names.h"

namespace opbench::harness {

// Returns whether two builds are the same once stripped, with their shared libraries.
bool are_same_stripped(const BuildFile& first, const BuildFile& second);

// Writes a copy of the candidate's file in which traps replace every function that the baseline has
// no equal of, that refers to such data, or that may call such a function. A case that survives
// there runs only code that the baseline has too, on the same data. Throws Failure if a change may
// reach every case, and another std::runtime_error if the builds cannot be compared.
void write_trapped(const BuildFile& baseline, const BuildFile& candidate, const std::string& copy);

}  // namespace opbench::harness

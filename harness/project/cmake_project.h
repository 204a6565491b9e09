#pragma once

#include <set>

#include "harness/project/discover.h"

namespace opbench::harness {

// Configures the CMake project in `source`, which is relative to the root, and finds the options
// that give it the most benchmarks. Returns those, with the command that builds them. Throws
// InputError if it does not configure, and Interrupted.
std::vector<FoundSubject> discover_in_cmake(const Checkout& checkout,
                                            const std::filesystem::path& source,
                                            const std::set<std::filesystem::path>& own,
                                            const std::function<void(const std::string&)>& say);

}  // namespace opbench::harness

#pragma once

#include "results/explanation.h"

namespace opbench::results {

// Returns a phrase for each way in which the builds were made differently. A library whose contents
// differ is named only if it is `suspect`, since most of a build's own libraries change every
// night.
Values build_changes(const Profile& baseline, const Profile& candidate, const std::string& suspect);

}  // namespace opbench::results

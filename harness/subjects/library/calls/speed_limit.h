#pragma once

#include <string>

#include "harness/subjects/library/load/tensors.h"

namespace opbench::harness {

// Returns why no call can do its work in this time, or empty text if one can. `cpus` is 0 on a GPU.
std::string find_impossible_speed(const Tensors& tensors, double ns, int cpus);

}  // namespace opbench::harness

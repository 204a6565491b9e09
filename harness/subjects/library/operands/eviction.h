#pragma once

#include "harness/subjects/library/load/tensors.h"

namespace opbench::harness {

// Takes the tensors out of every cache of every core. Their values stay as they are.
void evict(const Tensors& tensors);

}  // namespace opbench::harness

#pragma once

#include "harness/cases/shards.h"
#include "harness/cases/suite.h"

namespace opbench::harness {

// A target is what a command was asked to work on.
struct Target {
  std::filesystem::path subject;
  Suite suite;  // If it has no blocks, it takes all known cases, and the selectors narrow them.
  Selection selectors = {};
  Split split = {};
  SubjectOptions options = {};
};

}  // namespace opbench::harness

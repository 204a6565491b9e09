#pragma once

#include "results/explanation.h"

namespace opbench::results {

// This is one function on the way from a case to where its time was lost. The times include its
// callees.
struct CallStep {
  std::string name;
  double before_ns = 0;  // For a new function, this is the time of what it has replaced.
  double now_ns = 0;
  bool is_new = false;  // The baseline does not call it from here.
  std::string replaced = {};
  std::string line = {};  // It calls the next step here, or else spends most of its time here.
};

struct Location {
  std::vector<CallStep> path = {};  // Each step has gained at least half of the lost time.
  std::string function = {};        // It is empty if no function has.
  std::string line = {};
  std::string package = {};
  std::string text = {};
};

// Compares the two builds' stacks, from the case downwards.
Location locate_loss(const Explanation& evidence);

}  // namespace opbench::results

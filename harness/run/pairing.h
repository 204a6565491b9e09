#pragma once

#include <functional>
#include <optional>
#include <string>

#include "harness/load/library_file.h"
#include "results/axes.h"
#include "results/store/baselines.h"

namespace opbench::harness {

// What a case is compared with.
struct Pairing {
  std::string hash = {};                 // Of its baseline. Empty if it has none.
  std::optional<LibraryFile> file = {};  // Absent if that must not be loaded.
  // Why not; or else what both builds share that has changed, which no pair can see.
  std::string blind_spot = {};
  results::Gap gap = results::Gap::kNone;  // The kind of that cause.
  bool identical = false;                  // It is the very build that is being measured.
  bool apart = false;                      // It cannot share a process with that one.
  results::Past past = {};
  std::optional<double> threshold = {};  // If it is not the run's.
  // In a comparison, a wrong decision that the base shares does not fail. If the base is a stored
  // run that decided wrongly, these are the threads that it took.
  bool excuses_shared_decisions = false;
  std::optional<int> wrong_threads = {};
};

using PairingOf = std::function<Pairing(const results::Axes&)>;

}  // namespace opbench::harness

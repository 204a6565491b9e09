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
  bool hopeless = false;   // The baseline will never load on this kind of machine.
  bool identical = false;  // It is the very build that is being measured.
  bool apart = false;      // It cannot share a process with that one.
  results::Past past = {};
  std::optional<double> threshold = {};  // If it is not the run's.
};

using PairingOf = std::function<Pairing(const results::Axes&)>;

}  // namespace opbench::harness

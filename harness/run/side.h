#pragma once

#include <map>
#include <optional>
#include <string>

#include "harness/run/recording.h"

namespace opbench::harness {

// One side of a comparison.
struct Side {
  std::string name;  // As it can be given again: a file, or a run's number.
  results::Build build = {};
  std::optional<Contender> contender = {};  // Absent if it must not be loaded.
  BlindSpot blind_spot = {};  // Why not; or else what it loads that has changed since its run.
  // Of a stored run: that run, and its timed cases by name.
  std::optional<results::RunInfo> run = {};
  std::map<std::string, results::CaseResult> timed = {};
  std::map<std::string, int> wrong_decisions = {};  // With the threads that auto took.

  bool has(const Axes& axes) const;
};

// `word` is a run's number, a library's file, a run's label, or "builtin". It writes nothing, and
// throws InputError.
Side find_side(const std::string& word, const RunRequest& request);

// Two library files may find one and the same shared library, as when a build was copied but its
// RUNPATH still points into the build tree. A side that has a copy beside its file gets that one.
// Returns what both load all the same.
BlindSpot separate_dependencies(Side& base, Side& candidate, const WorkerOptions& workers);

}  // namespace opbench::harness

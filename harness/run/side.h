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
  std::string blind_spot = {};  // Why not; or else what it loads that has changed since its run.
  // Of a stored run: that run, and its timed cases by name.
  std::optional<results::RunInfo> run = {};
  std::map<std::string, results::CaseResult> timed = {};

  bool has(const Axes& axes) const;
};

// `word` is a run's number, a library's file, a run's label, or "builtin". It writes nothing, and
// throws InputError.
Side find_side(const std::string& word, const RunRequest& request);

}  // namespace opbench::harness

#pragma once

#include "harness/inputs/sorter.h"
#include "results/judge/inputs.h"

namespace opbench::harness {

// This says which inputs belong with one build of a case, and where to get those that have changed.
struct Version {
  results::Reference reference;
  // It returns a file that has these contents, or else empty text.
  std::function<std::string(const std::string& hash)> copy_of = {};
  results::Inputs cleared = {};  // A pair has found these as fast as the build's own.
};

// It is given the case as that build knows it, and what the candidate uses today.
using VersionOf = std::function<Version(const Case&, const results::Inputs&, Sorter&)>;

// A side of a comparison has its own version of each input that lies in the other side's folder. If
// it has none, the sides may share data but no code.
VersionOf versions_in(const std::filesystem::path& own, const std::filesystem::path& other);

// This is what a plan says of inputs. An empty function leaves a build with today's.
struct InputPlan {
  VersionOf baseline = {};
  VersionOf candidate = {};
  results::Outputs outputs = {};  // Earlier runs saw the subject write these.
  // If this is given, the baseline starts here. It is another checkout's counterpart of the
  // subject's directory.
  std::string baseline_directory = {};
};

}  // namespace opbench::harness

#pragma once

#include "harness/explain/frames.h"
#include "harness/measure/observed_build.h"

namespace opbench::harness {

// A profiler gathers the evidence on one build, for any number of its cases.
class Profiler {
 public:
  Profiler(const Subject& subject, const results::Build& build, const BuildFile& file,
           const ProcessOptions& options);

  // The profile has no time yet. What cannot be had is added to `caveats`. The case's own code is
  // called `title` in it, so that a renamed one is the same function in both builds.
  results::Profile profile(const Case& c, const std::string& title, double seconds, bool simulates,
                           Values& caveats);

 private:
  results::Function& function_at(const Address& address, results::Profile& profile);
  void add_stacks(const Observation& sampled, results::Profile& profile);
  void add_counts(const Execution& execution, results::Profile& profile);
  // Returns false if the simulator did not run the code in which the samples lie.
  bool add_code(const Observation& sampled, const Execution& execution, results::Profile& profile);

  ObservedBuild build_;
  results::Profile made_;  // This has only what tells how the build was made.
  Symbolizer symbols_;
  std::map<std::string, std::set<std::string>> compilers_;  // The keys are files.
};

}  // namespace opbench::harness

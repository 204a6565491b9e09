#pragma once

#include "harness/subjects/subject.h"

namespace opbench::harness {

// This is one build of a subject, with a process for each instrument that it is put under.
class ObservedBuild {
 public:
  ObservedBuild(const Subject& subject, BuildFile file, ProcessOptions options);

  // If the case cannot be observed, the outcome says why. Only the sampler takes `seconds`.
  Observation observe(const Case& c, Instrument instrument, double seconds = 0);

  // Returns nothing for a case that the probe counts.
  std::optional<Outcome> measure_resident(const Case& c) const;

 private:
  struct Station {
    explicit Station(Instrument instrument) : probe(instrument) {}

    Probe probe;
    std::unique_ptr<Caller> caller;
  };

  BuildFile copy_files(bool for_valgrind) const;

  const Subject& subject_;
  BuildFile file_;
  ProcessOptions options_;
  TemporaryFolder folder_{"opbench-observed"};
  std::map<Instrument, Station> stations_;
};

}  // namespace opbench::harness

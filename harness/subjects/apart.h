#pragma once

#include "harness/subjects/subject.h"

namespace opbench::harness {

// Returns the threads that a case asks for, or else those of the default team.
int team_of(const Case& c);

// Returns the variables that put a subject without modes of its own into one.
inline Variables variables_of_mode(const std::string& mode) {
  return mode == "never" ? Variables{{"OMP_NUM_THREADS", "1"}} : Variables();
}

// This process gives each build processes of its own, and times them from here.
class ApartProcess : public Process {
 public:
  std::vector<Outcome> measure(const Job& job) override;
  std::unique_ptr<Arm> arm_for(const JobCase& item) override;

 protected:
  // With `audits`, a case without modes is also timed on one thread.
  ApartProcess(ProcessOptions options, bool audits)
      : options_(std::move(options)), audits_(audits) {}

  // Returns the modes that the subject can run in. It has none unless it can set its team's size.
  virtual Values modes(const JobCase& /*item*/) { return {}; }
  // Gives a pair its arms. An arm whose build lacks the case fails when it is prepared.
  virtual void arm(ArmPair& pair, int team) = 0;
  // Adds what the subject knows of a pair that has been timed.
  virtual void complete(const JobCase& /*item*/, Outcome& /*outcome*/) {}

  ProcessOptions options_;
  bool audits_;
};

}  // namespace opbench::harness

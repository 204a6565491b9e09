#pragma once

#include <map>
#include <set>

#include "harness/subjects/subject.h"

namespace opbench::harness {

// A catalog has too many cases to prove everything of each. So in a large run of kernels, the
// shapes and modes of one kernel share their evidence: that it is steady, and that it has changed.
class SharedEvidence {
 public:
  SharedEvidence(const Subject& subject, const std::vector<GroupRecord>& groups);

  // Returns a text that is the same for cases that share their evidence.
  std::string kernel_of(const results::CaseRecord& record) const;

  // Measures a job, without the windows that it can spare. An optional one goes to one mode of each
  // shape, and only until the kernel has been found steady.
  std::vector<Outcome> measure(Process& process, Job job);

  void learn(const GroupRecord& group, const GroupVerdicts& verdicts);
  // Returns whether the group has heard anything new.
  bool tell_of_siblings(GroupRecord& group) const;

 private:
  bool shares_ = false;
  bool is_broad_ = false;  // So much code has changed that every first window is optional.
  // It holds a kernel and a window's length, whether that was paired, and whether the shape was
  // large.
  std::set<std::tuple<std::string, double, bool, bool>> steady_;
  std::map<std::string, results::Siblings> confirmed_;
};

}  // namespace opbench::harness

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

  // It holds a kernel and a window's length, whether that is paired, and whether the shape is
  // large.
  using WindowKind = std::tuple<std::string, double, bool, bool>;

  // Takes from a job the windows that it can spare. An optional one goes to one mode of each shape,
  // and only until the kernel has been found steady. Returns the kind of that one.
  std::optional<WindowKind> spare_windows(
      Job& job, const std::function<bool(const JobCase&)>& is_preferred = {}) const;
  // After a broad change, a gain that both looks have seen gets no longer windows to check its
  // size.
  void spare_checks_of_gain(Job& job) const;
  // Notes what the windows of such a job have shown, and marks the trials that had none.
  void note_windows(const Job& job, std::vector<Outcome>& outcomes);

  void learn(const GroupRecord& group, const GroupVerdicts& verdicts);
  // Returns whether the group has heard anything new.
  bool tell_of_siblings(GroupRecord& group) const;

 private:
  bool shares_ = false;
  bool is_broad_ = false;  // So much code has changed that every first window is optional.
  std::set<WindowKind> steady_;
  std::map<std::string, results::Siblings> confirmed_;
};

}  // namespace opbench::harness

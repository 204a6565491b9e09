#pragma once

#include <set>

#include "harness/subjects/subject.h"

namespace opbench::harness {

// Some windows are optional: that of a case which is new or has its baseline's code, and those
// that only check the size of a change which both looks see. A catalog has too many cases to give
// each those. So in a large run of kernels, they go to one mode of each shape, and only until the
// kernel has been found steady.
class SpareWindows {
 public:
  SpareWindows(const Subject& subject, std::size_t cases);

  // Measures a job, without the windows that it can spare.
  std::vector<Outcome> measure(Process& process, Job job);

 private:
  bool spares_;
  std::set<std::pair<std::string, double>> steady_;  // It holds kernels, with a window's length.
};

}  // namespace opbench::harness

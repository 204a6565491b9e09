#pragma once

#include <span>

#include "results/judge/pairing.h"

// Some changes slow both builds and lie in no file, such as that of an environment variable. They
// show only in the baseline's own time.
namespace opbench::results {

// From one night to the next, a shared machine can double a time that the yardstick does not feel,
// such as that of its memory.
inline constexpr double kLeastDrift = 2.5;

struct Drift {
  // The baseline takes this many times its usual time, in every process that had the machine to
  // itself. It is absent unless that is far more than the machine's own yardstick explains.
  std::optional<double> ratio = {};
  bool pending = false;  // More processes must agree.
};

Drift find_drift(const Pairing& pairing, std::span<const Trial> trials);

}  // namespace opbench::results

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "harness/load/library.h"
#include "harness/measure/site.h"
#include "harness/measure/workspace.h"

namespace opbench::harness {

// With the fewest digits that read back to the same value.
std::string show_value(DType dtype, Exact value);

// At each end of an input.
inline constexpr std::int64_t kWatchedInputBytes = 4096;

struct CheckReport {
  std::string mismatch;      // Empty if all is well.
  std::int64_t checked = 0;  // Elements compared with a reference.
  double worst_ulp = 0;
};

// Checks one call of a kernel: its outputs against a library's reference, where there is one, and
// always that it left its inputs and the bytes around its outputs alone.
class OutputCheck {
 public:
  // An output longer than `budget` is checked at both ends, around its middle, and at random.
  OutputCheck(const LoadedLibrary& referee, const Axes& axes, const Operands& operands,
              std::int64_t budget);

  CheckReport run(Kernel& kernel, Site& site) const;

 private:
  struct Sample {
    std::vector<std::int64_t> indices;
    std::vector<Expected> expected;
  };

  void spoil_outputs() const;
  std::vector<std::span<char>> unwatched_outputs() const;
  std::vector<std::string> input_edges() const;
  std::string describe_mismatch(std::size_t output, std::size_t position, Exact actual) const;

  const Operands& operands_;
  bool is_on_gpu_;
  std::vector<Sample> samples_;  // By output.
};

}  // namespace opbench::harness

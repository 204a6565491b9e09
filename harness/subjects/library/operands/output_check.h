#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "harness/subjects/library/calls/executor.h"
#include "harness/subjects/library/load/library.h"
#include "harness/subjects/library/operands/whole_output.h"

namespace opbench::harness {

// Formats a value with the fewest digits that read back to the same value.
std::string show_value(DType dtype, Exact value);

// The check watches this many bytes at each end of an input.
inline constexpr std::int64_t kWatchedInputBytes = 4096;

struct CheckReport {
  std::string mismatch;      // It is empty if all is well.
  std::int64_t checked = 0;  // This many elements were compared with a reference.
  double worst_ulp = 0;
  bool has_scalar_result = false;                  // See WholeOutput.
  std::optional<results::CallSketch> sketch = {};  // A kernel without a reference has one.

  void add(const CheckReport& later) {
    mismatch = later.mismatch;
    checked += later.checked;
    worst_ulp = std::max(worst_ulp, later.worst_ulp);
  }
};

// Returns the budget of the check before a case is measured. A reference need hold only inside the
// input ranges. Outside them, a sum may overflow, and flushing denormals is a fair way to be fast.
inline std::int64_t checked_elements(const LoadedLibrary& library, const Parameters& params) {
  return params.is_default("data") || library.operator_of(params).takes_any_input ? 256 : 0;
}

// Returns what the operands hold now.
results::CallSketch sketch_of(const Tensors& tensors);

// This checks one call of a kernel. It compares the outputs with a library's reference, if there is
// one. It always checks that the call left its inputs and the bytes around its outputs alone.
class OutputCheck {
 public:
  // An output longer than `budget` is checked at both ends, around its middle, and at random.
  // With a budget of 0, no reference is asked, and NaNs and unwritten elements pass.
  OutputCheck(const LoadedLibrary& referee, const Parameters& params, const Operands& operands,
              std::int64_t budget);

  bool has_reference() const { return has_reference_; }

  // Lets floats be as far off as flushing denormals to zero can make them.
  void allow_flushing();

  // Without a reference, the whole output is always scanned, and a sketch stands for the samples.
  enum class Extent { kSamples, kWhole };
  CheckReport run(Kernel& kernel, Executor& executor, Extent extent) const;

 private:
  struct Sample {
    std::vector<std::int64_t> indices;
    std::vector<Expected> expected;
  };

  void spoil_outputs() const;
  WholeOutput whole_output() const;
  CheckReport compare_samples() const;
  std::vector<std::string> input_edges() const;
  std::string describe_mismatch(std::size_t output, std::size_t position, Exact actual) const;

  const LoadedLibrary& referee_;
  Parameters params_;
  const Operands& operands_;
  bool judges_values_;
  bool has_reference_ = false;
  std::vector<Sample> samples_;  // Each output has one.
};

}  // namespace opbench::harness

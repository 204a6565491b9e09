#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "harness/subjects/library/operands/workspace.h"
#include "opbench/exact.h"

namespace opbench::harness {

// This looks at every element of a call's dense outputs, for those that it has not written, and for
// stray NaNs.
class WholeOutput {
 public:
  // Returns what some elements of an output must hold.
  using Referee = std::function<std::vector<Expected>(std::size_t, std::span<const std::int64_t>)>;

  // A kernel without a reference has no referee. It may add to its output, so its filler is small.
  WholeOutput(const Operands& operands, Referee referee);

  // Fills the outputs that a call must write.
  void poison() const { fill(filler_); }

  // Returns what is wrong with the outputs after a call, or empty text. It may call again.
  std::string inspect(const std::function<void()>& call);

  // Returns whether the call left an output as it was, but for its first element. A kernel with
  // neither dimensions nor a reference may keep a result there, since it cannot ask for less.
  bool has_scalar_result() const { return has_scalar_result_; }
  void allow_scalar_result() { allows_scalar_result_ = true; }

 private:
  void fill(char filler) const;
  std::string find_stray_nan(std::size_t output, std::int64_t count) const;
  std::string find_unwritten(std::size_t output, const std::string& first);
  std::optional<std::int64_t> first_unexcused(
      std::size_t output, const std::vector<std::int64_t>& indices,
      const std::function<bool(const Expected&)>& is_excused) const;

  const Operands& operands_;
  const Tensors& tensors_;
  Referee referee_;
  char filler_;
  char other_filler_;
  bool allows_scalar_result_ = false;
  bool has_scalar_result_ = false;
};

// Returns text like "out[3]", or "out1[3]" if there are several outputs.
std::string name_of_element(const Tensors& tensors, std::size_t output, std::int64_t index);

}  // namespace opbench::harness

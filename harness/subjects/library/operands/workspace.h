#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/subjects/library/load/tensors.h"

namespace opbench::harness {

// This many bytes on each side of an output are watched for stray writes.
inline constexpr std::int64_t kGuardBytes = 256;

// This holds a case's tensors in a workspace. They are valid until the workspace binds again.
class Operands {
 public:
  const Tensors& tensors() const { return tensors_; }

  // Returns whether a call reads what the one before it wrote, as under `inplace` and `add`.
  bool carries_state() const;

  // Restores the first values of the outputs whose request is `inplace`, `add` or `null`.
  void restore() const;

  // Returns where to write new values for an input. The workspace must then bind nothing more,
  // unless the old values are put back.
  void* source_of(std::size_t input) const;

  // Returns an output whose guard bytes have changed since it was bound or last reported, if any.
  std::optional<std::size_t> find_overrun() const;

 private:
  friend class Workspace;

  void set_guards(std::size_t output) const;

  Tensors tensors_;
  std::vector<void*> first_values_;  // An output's entry is null if it is a plain write.
};

// A workspace keeps the operands' memory from case to case, with the inputs already in it.
class Workspace {
 public:
  // Returns the memory that bind() needs.
  static double bytes_for(const Layout& layout);

  // "aligned" tensors start a page, "shifted" ones start an element later, and "mixed" ones vary.
  // Integer inputs beside float ones are usually indices, so they stay uniform whatever the data.
  Operands bind(const Layout& layout, const std::string& alignment,
                const std::string& data = "uniform", std::uint64_t seed = 0);

  // Call this when a kernel may have written where it should not.
  void discard() { *this = {}; }

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(std::byte* start) const;
  };

  struct Slot {
    std::unique_ptr<std::byte, Unmap> memory{nullptr, {0}};
    std::optional<Operand> content;
    std::int64_t offset = 0;
    std::uint64_t seed = 0;
    std::string kind;

    void* place(const Operand& operand, std::int64_t shift);
    void* fill(const Operand& operand, std::int64_t shift, const std::string& data,
               std::uint64_t values);
  };

  std::deque<Slot> inputs_;
  std::deque<Slot> outputs_;
  std::deque<Slot> first_values_;
};

// Returns the bytes that one call moves. The call must have been made, to size its sparse outputs.
std::int64_t bytes_moved(const Tensors& tensors);

// Returns whether two layouts can share memory and a verdict. Input ranges do not count.
bool same_signature(const Layout& a, const Layout& b);

}  // namespace opbench::harness

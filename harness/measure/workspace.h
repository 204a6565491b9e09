#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/load/library.h"

namespace opbench::harness {

// Watched on each side of an output.
inline constexpr std::int64_t kGuardBytes = 256;

// A case's tensors in a workspace's memory, valid until the workspace binds another case.
class Operands {
 public:
  const Tensors& tensors() const { return tensors_; }

  // Whether a call reads what the one before it wrote, as under `inplace` and `add`.
  bool carries_state() const;

  // Gives such outputs, and those with a null request, their first values again.
  void restore() const;

  // Where an input's values may be replaced. The workspace must then bind nothing more.
  void* source_of(std::size_t input) const;

  // The output whose surrounding bytes have changed since it was bound or last asked about, if any.
  std::optional<std::size_t> find_overrun() const;

 private:
  friend class Workspace;

  void set_guards(std::size_t output) const;

  Tensors tensors_;
  std::vector<void*> first_values_;  // By output; null for a plain write.
};

// Memory for operands. It is kept from case to case, with the inputs already in it.
class Workspace {
 public:
  // What bind() needs.
  static double bytes_for(const Layout& layout);

  // aligned: every tensor starts a page. shifted: all start one element later. mixed: they differ.
  Operands bind(const Layout& layout, const std::string& alignment, std::uint64_t seed = 0);

  // For when a kernel may have written where it should not.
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

    void* place(const Operand& operand, std::int64_t shift);
    void* fill(const Operand& operand, std::int64_t shift, std::uint64_t values);
  };

  std::deque<Slot> inputs_;
  std::deque<Slot> outputs_;
  std::deque<Slot> first_values_;
};

// By one call, once it has been made.
std::int64_t bytes_moved(const Tensors& tensors);

// Whether two layouts can share memory and a verdict. Input ranges do not count.
bool same_signature(const Layout& a, const Layout& b);

}  // namespace opbench::harness

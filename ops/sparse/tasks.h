#pragma once

#include <memory>

#include "opbench/ops/families/rules.h"
#include "opbench/ops/sparse/plan.h"

// The sparse kernels. Each runs the dense operator's vector loop on the values, so the bits agree.
// They take calls that have been checked.
namespace opbench::ops::sparse {

// The outputs have the pattern of the one sparse input.
std::unique_ptr<Task> kept_task(const Operator& op, const StoredCall& call, Isa isa);

// The outputs have the union of the inputs' patterns; for mul, the intersection.
std::unique_ptr<Task> merged_task(const Operator& op, const StoredCall& call, Isa isa);

// The output is dense, and the sparse input is spelt out a chunk at a time.
std::unique_ptr<Task> spread_task(const Operator& op, const StoredCall& call, Isa isa);

std::unique_ptr<Task> fallback_task(const Operator& op, const StoredCall& call, Isa isa);

// An elementwise operator's loop, with the call's scalars and requests.
class BoundLoop {
 public:
  BoundLoop(const Operator& op, const Call& call, Isa isa);

  const Runner& runner() const { return runner_; }
  std::int64_t chunk() const { return kChunkBytes / size_of(runner_.binding().input); }

  // Computes the outputs' elements [begin, begin + count) from as many at each of `inputs`.
  void run(const std::array<const void*, kMaxInputs>& inputs, std::int64_t begin,
           std::int64_t count) const;

 private:
  ElementwiseCall checked_;
  Runner runner_;
  std::array<void*, kMaxOutputs> outputs_{};
};

// What the cost of an element depends on: the storages, the rows' width and how full they are.
std::uint32_t form_of(const StoredCall& call);

// Entries of a tensor, in the order of a list in which -1 stands for zeros.
struct Picker {
  const void* values;  // Null if it has no entries.
  std::int64_t size;   // Of an element.
  std::int64_t width;

  // Up to `most` elements from `begin` on, ending early where that saves copying them.
  std::int64_t next_count(std::int64_t begin, std::int64_t most) const;

  // Elements [begin, begin + count) of the picked entries: where they lie if they are in one piece,
  // else in `scratch`. `list` starts with the entry that holds the first of them.
  const void* fetch(const std::int64_t* list, std::int64_t begin, std::int64_t count,
                    Chunk& scratch) const;
};

}  // namespace opbench::ops::sparse

#pragma once

#include <memory>

#include "opbench/ops/families/rules.h"
#include "opbench/ops/sparse/plan.h"

// Each sparse kernel runs the dense operator's vector loop on the values, so the bits agree. The
// kernels take calls that have been checked.
namespace opbench::ops::sparse {

// Such a task begins with work that threads do not share, and so cannot shorten.
class PartlySerialTask : public Task {
 public:
  virtual void run_serial_part() = 0;
};

// Returns how much of a task's time on one thread is worth sharing among threads.
double time_shared_part(Task& task);

// The outputs have the pattern of the one sparse input.
std::unique_ptr<Task> kept_task(const Operator& op, const StoredCall& call, Isa isa);

// The outputs have the union of the inputs' patterns, or for mul their intersection.
std::unique_ptr<Task> merged_task(const Operator& op, const StoredCall& call, Isa isa);

// This is a faster merged task, for the union of two CSR matrices whose rows are not nearly empty.
bool suits_csr_union(const Operator& op, const StoredCall& call);
std::unique_ptr<Task> csr_union_task(const Operator& op, const StoredCall& call, Isa isa);

// The output is dense, and the sparse input is expanded a chunk at a time.
std::unique_ptr<Task> spread_task(const Operator& op, const StoredCall& call, Isa isa);

std::unique_ptr<Task> fallback_task(const Operator& op, const StoredCall& call, Isa isa);

// This binds an elementwise operator's loop to the call's scalars and requests.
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

// Encodes what an element's cost depends on: the storages, the rows' width and how full they are.
std::uint32_t form_of(const StoredCall& call);
// These bits tell apart the tasks that may take calls of one form. A profile may hold the cost of
// an older merge under the form without either.
inline constexpr std::uint32_t kMergedForm = 1U << 30;
inline constexpr std::uint32_t kUnionForm = 1U << 29;

// A picker fetches a tensor's entries in the order of a list, in which -1 stands for zeros.
struct Picker {
  const void* values;  // It is null if the tensor has no entries.
  std::int64_t size;   // An element has this many bytes.
  std::int64_t width;

  // Returns how many elements to take from `begin` on: `most`, or fewer if that saves a copy.
  std::int64_t next_count(std::int64_t begin, std::int64_t most) const;

  // Returns elements [begin, begin + count) of the picked entries, copied into `scratch` unless
  // they are contiguous. `list` starts with the entry that holds the first of them.
  const void* fetch(const std::int64_t* list, std::int64_t begin, std::int64_t count,
                    Chunk& scratch) const;
};

}  // namespace opbench::ops::sparse

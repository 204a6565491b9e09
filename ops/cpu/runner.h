#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "opbench/ops/call.h"
#include "opbench/ops/cpu/kernel.h"
#include "opbench/ops/cpu/tail.h"
#include "opbench/ops/cpu/transfer.h"

namespace opbench::ops {

// A chunk is scratch space for one operand. A handful of them fit the level-1 cache together.
inline constexpr std::int64_t kChunkBytes = 2048;

struct alignas(kBlockBytes) Chunk {
  std::array<std::byte, kChunkBytes> bytes;
};

// A call that moves this much has pushed its first results out of any cache by its end.
inline constexpr std::int64_t kStreamingBytes = 64 << 20;

inline const void* advance(const void* data, std::int64_t bytes) {
  return static_cast<const std::byte*>(data) + bytes;
}

inline void* advance(void* data, std::int64_t bytes) {
  return static_cast<std::byte*>(data) + bytes;
}

// A binding says how a kernel's operands are stored, and what to do with its results.
struct Binding {
  DType input = DType::kFloat32;
  DType output = DType::kFloat32;
  std::array<Request, kMaxOutputs> requests{Request::kWrite, Request::kWrite};
};

// Runs a kernel over any number of elements. It adds what the loops leave out: ragged ends, write
// requests, and dtypes other than the one they compute in.
class Runner {
 public:
  // The kernel and the loop's state must outlive the runner.
  Runner(const Kernel& kernel, const void* state, const Binding& binding, Isa isa);

  // Computes elements [begin, end).
  void run(const Pointers& pointers, std::int64_t begin, std::int64_t end) const {
    if (begin == 0 && is_one_call(end)) return loop_(state_, pointers, end);
    run_parts(pointers, begin, end);
  }

  // Returns whether one call of loop() computes so many elements.
  bool is_one_call(std::int64_t count) const {
    return direct_ && ((count & (block_ - 1)) == 0 || (kernel_->overlaps && count > block_));
  }

  // Works like run(), but writes past the caches if it can. That saves reading the old contents,
  // which pays if the results would not have stayed in the caches.
  void stream(const Pointers& pointers, std::int64_t begin, std::int64_t end) const {
    stream_part(pointers, begin, end);
    finish_streaming();
  }
  // Works like stream(), but leaves it to the caller to finish streaming after its last part.
  void stream_part(const Pointers& pointers, std::int64_t begin, std::int64_t end) const;

  const Kernel& kernel() const { return *kernel_; }
  const Binding& binding() const { return binding_; }
  Loop loop() const { return loop_; }
  Isa isa() const { return isa_; }
  const void* state() const { return state_; }
  // Returns the bytes that one element takes in all operands together.
  std::int64_t element_bytes() const { return element_bytes_; }

 private:
  Pointers at(const Pointers& pointers, std::int64_t element) const;
  void run_parts(const Pointers& pointers, std::int64_t begin, std::int64_t end) const;
  void run_chunk(const Pointers& pointers, std::int64_t count) const;

  const Kernel* kernel_;
  const void* state_;
  Binding binding_;
  Isa isa_;
  Loop loop_;
  TailLoop tail_loop_;
  std::int64_t compute_size_;
  std::int64_t block_;  // This and chunk_ count elements.
  std::int64_t chunk_;
  Transfer load_;
  std::array<Transfer, kMaxOutputs> stores_{};  // A null request has no store.
  std::array<bool, kMaxOutputs> writes_directly_{};
  std::int64_t element_bytes_;
  bool direct_;  // The loop can work on the tensors themselves.
};

}  // namespace opbench::ops

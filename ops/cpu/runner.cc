#include "opbench/ops/cpu/runner.h"

#include <algorithm>
#include <cstring>

namespace opbench::ops {
namespace {

// Fills a block with copies of a real element, so that its spare lanes take no slow path that the
// data would not have taken.
void pad(void* block, const void* element, std::int64_t size) {
  std::uint64_t word = 0;
  if (size == 8) {
    std::memcpy(&word, element, 8);
  } else if (size == 4) {
    std::uint32_t half = 0;
    std::memcpy(&half, element, 4);
    word = half * 0x100000001U;
  } else {
    word = *static_cast<const std::uint8_t*>(element) * 0x0101010101010101U;
  }
  for (std::int64_t offset = 0; offset < kBlockBytes; offset += 8) {
    std::memcpy(advance(block, offset), &word, 8);
  }
}

}  // namespace

Runner::Runner(const Kernel& kernel, const void* state, const Binding& binding, Isa isa)
    : kernel_(&kernel),
      state_(state),
      binding_(binding),
      isa_(isa),
      loop_(kernel.loops[static_cast<std::size_t>(isa)]),
      tail_loop_(find_tail_loop(kernel.inputs, kernel.outputs, isa)),
      compute_size_(size_of(kernel.compute)),
      block_(kBlockBytes / compute_size_),
      chunk_(kChunkBytes / compute_size_),
      load_(find_conversion(kernel.compute, binding.input, isa)),
      element_bytes_(static_cast<std::int64_t>(kernel.inputs) * size_of(binding.input)),
      direct_(binding.input == kernel.compute) {
  bool overwrites = true;
  for (std::size_t k = 0; k < kernel.outputs; ++k) {
    const Request request = binding.requests[k];
    stores_[k] = find_store(binding.output, kernel.compute, request, isa);
    const bool replaces = request == Request::kWrite || request == Request::kInplace;
    overwrites = overwrites && replaces;
    writes_directly_[k] = binding.output == kernel.compute && replaces;
    direct_ = direct_ && writes_directly_[k];
    if (request == Request::kWrite || request == Request::kAdd)
      element_bytes_ += size_of(binding.output);
  }
  const Loop narrow_loop = kernel.narrow_loops[static_cast<std::size_t>(isa)];
  if (narrow_loop != nullptr && overwrites && binding.input == binding.output &&
      size_of(binding.input) == 2) {
    loop_ = narrow_loop;
    compute_size_ = 2;
    block_ = kBlockBytes / compute_size_;
    direct_ = true;
  }
}

void Runner::run_parts(const Pointers& pointers, std::int64_t begin, std::int64_t end) const {
  const std::int64_t whole = begin + ((end - begin) & -block_);
  if (direct_) {
    if (begin < whole) loop_(state_, begin == 0 ? pointers : at(pointers, begin), whole - begin);
    if (whole < end)
      tail_loop_(loop_, state_, pointers, whole * compute_size_, (end - whole) * compute_size_,
                 compute_size_);
    return;
  }
  for (; begin < whole; begin += chunk_)
    run_chunk(at(pointers, begin), std::min(chunk_, whole - begin));
  if (whole < end) run_chunk(at(pointers, whole), end - whole);
}

void Runner::stream_part(const Pointers& pointers, std::int64_t begin, std::int64_t end) const {
  // A piece is long enough to be worth a call, and short enough that its loads and stores overlap.
  constexpr std::int64_t kPieceBytes = 512;
  const auto misfit = [&](std::size_t k) {
    return static_cast<std::int64_t>(
        -reinterpret_cast<std::uintptr_t>(advance(pointers.out[k], begin * compute_size_)) %
        kBlockBytes);
  };
  const Transfer store = find_streaming_copy(isa_);
  if (store == nullptr || !direct_ || misfit(0) != misfit(kernel_->outputs - 1) ||
      misfit(0) % compute_size_ != 0)
    return run(pointers, begin, end);

  std::int64_t next = std::min(end, begin + misfit(0) / compute_size_);
  run(pointers, begin, next);
  const std::int64_t piece = kPieceBytes / compute_size_;
  std::array<Chunk, kMaxOutputs> outputs;
  Pointers staged{at(pointers, next).in, {&outputs[0], &outputs[1]}};
  for (; next + piece <= end; next += piece) {
    loop_(state_, staged, piece);
    for (std::size_t k = 0; k < kernel_->outputs; ++k)
      store(advance(pointers.out[k], next * compute_size_), &outputs[k], kPieceBytes);
    for (std::size_t k = 0; k < kernel_->inputs; ++k)
      staged.in[k] = advance(staged.in[k], kPieceBytes);
  }
  run(pointers, next, end);
}

Pointers Runner::at(const Pointers& pointers, std::int64_t element) const {
  Pointers moved;
  for (std::size_t k = 0; k < kMaxInputs; ++k) {
    if (k < kernel_->inputs)
      moved.in[k] = advance(pointers.in[k], element * size_of(binding_.input));
  }
  for (std::size_t k = 0; k < kMaxOutputs; ++k) {
    if (stores_[k] != nullptr) {
      moved.out[k] = advance(pointers.out[k], element * size_of(binding_.output));
    }
  }
  return moved;
}

// `count` must be a whole number of blocks, or less than one block.
void Runner::run_chunk(const Pointers& pointers, std::int64_t count) const {
  std::array<Chunk, kMaxInputs> inputs;
  std::array<Chunk, kMaxOutputs> outputs;
  const bool ragged = count < block_;
  Pointers staged = pointers;
  if (ragged || binding_.input != kernel_->compute) {
    for (std::size_t k = 0; k < kernel_->inputs; ++k) {
      load_(&inputs[k], pointers.in[k], count);
      if (ragged) pad(advance(&inputs[k], count * compute_size_), &inputs[k], compute_size_);
      staged.in[k] = &inputs[k];
    }
  }
  for (std::size_t k = 0; k < kernel_->outputs; ++k) {
    if (ragged || !writes_directly_[k]) staged.out[k] = &outputs[k];
  }
  loop_(state_, staged, ragged ? block_ : count);
  for (std::size_t k = 0; k < kernel_->outputs; ++k) {
    if (stores_[k] != nullptr && staged.out[k] != pointers.out[k]) {
      stores_[k](pointers.out[k], &outputs[k], count);
    }
  }
}

}  // namespace opbench::ops

#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "opbench/ops/cuda/stream.h"

// The emulator stands in for a GPU in tests. It runs a kernel's threads in turn, in host memory.
namespace opbench::ops::cuda::emulator {

struct Settings {
  // Warps and blocks run last to first. A result that then differs has a race.
  bool reversed = false;
  // If this is not 0, only this many blocks run at each end of a grid.
  std::int64_t blocks_at_ends = 0;
  // If any are given, an access outside them and scratch memory throws std::logic_error.
  std::vector<std::span<const std::byte>> tensors = {};
};

struct Counts {
  std::int64_t vectors = 0;   // It counts the accesses of 16 bytes.
  std::int64_t elements = 0;  // It counts the narrower accesses.
};

// A Watch applies settings for as long as it lives, and counts the accesses meanwhile.
class Watch {
 public:
  explicit Watch(Settings settings);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  static Counts counts();
};

void run_grid(std::int64_t blocks, Stream stream,
              const std::function<void(std::int64_t block, int thread)>& body);

// Throws std::logic_error unless the address is a multiple of the size, as a GPU demands.
void access(const void* address, std::size_t size);

// A warp's threads run in order, so the previous one has already left its value. The emulator
// checks that the whole warp takes part.
std::array<std::uint32_t, 4> from_previous_thread(std::array<std::uint32_t, 4> pack);

}  // namespace opbench::ops::cuda::emulator

#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

// The kernels' tests run on this device. One program links the emulator, and another a real GPU.
namespace opbench::ops::cuda::device {

bool is_present();

// Returns exactly `bytes` bytes, aligned to a cache line.
std::shared_ptr<std::byte> allocate(std::size_t bytes);

// Waits for all queued work, and then copies. Either side may be host memory.
void copy(void* to, const void* from, std::size_t bytes);

// While the result lives, emulated kernels may touch only `tensors`, and run backwards if asked.
std::shared_ptr<void> confine(std::vector<std::span<const std::byte>> tensors, bool reversed);

}  // namespace opbench::ops::cuda::device

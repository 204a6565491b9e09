#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

// What the kernels' tests run on. One program links the emulator, and another a real GPU.
namespace opbench::ops::cuda::device {

bool is_present();

// Aligned to a cache line, and not a byte longer.
std::shared_ptr<std::byte> allocate(std::size_t bytes);

// Waits for all work. Either side may be the host's.
void copy(void* to, const void* from, std::size_t bytes);

// While the result lives, the emulator lets kernels touch only these, and may run them backwards.
std::shared_ptr<void> confine(std::vector<std::span<const std::byte>> tensors, bool reversed);

}  // namespace opbench::ops::cuda::device

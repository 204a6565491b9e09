#include <cstring>

#include "opbench/ops/cuda/arguments.h"
#include "opbench/ops/cuda/testing/device.h"
#include "opbench/ops/cuda/testing/emulator.h"

namespace opbench::ops::cuda::device {

bool is_present() { return true; }

std::shared_ptr<std::byte> allocate(std::size_t bytes) {
  constexpr std::align_val_t kLine{kLineBytes};
  return {static_cast<std::byte*>(::operator new(bytes, kLine)),
          [](std::byte* data) { ::operator delete(data, kLine); }};
}

void copy(void* to, const void* from, std::size_t bytes) {
  if (bytes > 0) std::memcpy(to, from, bytes);
}

std::shared_ptr<void> confine(std::vector<std::span<const std::byte>> tensors, bool reversed) {
  return std::make_shared<emulator::Watch>(
      emulator::Settings{.reversed = reversed, .tensors = std::move(tensors)});
}

}  // namespace opbench::ops::cuda::device

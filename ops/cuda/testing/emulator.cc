#include "opbench/ops/cuda/testing/emulator.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <stdexcept>

#include "opbench/ops/cuda/arguments.h"
#include "opbench/ops/cuda/runtime.h"

namespace opbench::ops::cuda {
namespace {

struct Machine {
  emulator::Settings settings;
  emulator::Counts counts;
  std::map<const void*, std::span<const std::byte>> scratch;
  int lane = 0;
  int shuffles = 0;  // It counts the current warp's shuffles.
  std::array<std::uint32_t, 4> passed{};
};

Machine& machine() {
  static Machine state;
  return state;
}

void run_warp(std::int64_t block, int warp, const std::function<void(std::int64_t, int)>& body) {
  Machine& state = machine();
  state.shuffles = 0;
  for (state.lane = 0; state.lane < kWarpThreads; ++state.lane)
    body(block, warp * kWarpThreads + state.lane);
  if (state.shuffles != 0 && state.shuffles != kWarpThreads)
    throw std::logic_error("only some threads of a warp took part in a shuffle");
}

}  // namespace

std::shared_ptr<void> allocate(std::size_t bytes, const void* contents, Stream /*stream*/) {
  if (bytes == 0) return nullptr;
  auto* start = new std::byte[bytes];
  std::memset(start, 0x7b, bytes);
  if (contents != nullptr) std::memcpy(start, contents, bytes);
  machine().scratch[start] = {start, bytes};
  return {start, [](const std::byte* data) {
            machine().scratch.erase(data);
            delete[] data;
          }};
}

void check_launch() {}

namespace emulator {

Watch::Watch(Settings settings) {
  machine().settings = std::move(settings);
  machine().counts = {};
}

Watch::~Watch() { machine().settings = {}; }

Counts Watch::counts() { return machine().counts; }

void run_grid(std::int64_t blocks, Stream /*stream*/,
              const std::function<void(std::int64_t, int)>& body) {
  constexpr int kWarps = kBlockThreads / kWarpThreads;
  const Settings& settings = machine().settings;
  for (std::int64_t i = 0; i < blocks; ++i) {
    if (i > 0 && i == settings.blocks_at_ends) i = std::max(i, blocks - settings.blocks_at_ends);
    for (int warp = 0; warp < kWarps; ++warp) {
      run_warp(settings.reversed ? blocks - 1 - i : i, settings.reversed ? kWarps - 1 - warp : warp,
               body);
    }
  }
}

void access(const void* address, std::size_t size) {
  Machine& state = machine();
  ++(size == kVectorBytes ? state.counts.vectors : state.counts.elements);
  const auto start = reinterpret_cast<std::uintptr_t>(address);
  if (start % size != 0) throw std::logic_error("a misaligned access");
  const auto holds = [&](std::span<const std::byte> tensor) {
    const auto begin = reinterpret_cast<std::uintptr_t>(tensor.data());
    return start >= begin && start + size <= begin + tensor.size();
  };
  if (state.settings.tensors.empty() || std::ranges::any_of(state.settings.tensors, holds) ||
      std::ranges::any_of(state.scratch, [&](const auto& entry) { return holds(entry.second); })) {
    return;
  }
  throw std::logic_error("an access outside every tensor");
}

std::array<std::uint32_t, 4> from_previous_thread(std::array<std::uint32_t, 4> pack) {
  Machine& state = machine();
  ++state.shuffles;
  const auto previous = std::exchange(state.passed, pack);
  return state.lane == 0 ? pack : previous;
}

}  // namespace emulator
}  // namespace opbench::ops::cuda

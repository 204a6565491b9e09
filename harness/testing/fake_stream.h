#pragma once

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

// A test chooses how the fake GPU behaves with the variable FAKE_GPU.
inline bool gpu_is(std::string_view state) {
  const char* text = std::getenv("FAKE_GPU");
  return text != nullptr && text == state;
}

// This is the fake driver's stream, on which test kernels act out what real ones do to a GPU.
struct CUstream_st {
  double now_ns = 0;  // Time passes only as work is done, so timings are exact.
  bool is_cold = false;
  int error = 0;  // An error stays set, as on a real GPU.
  std::uint32_t* hold = nullptr;
  std::vector<std::function<void()>> held_fills;  // These were queued behind the hold.
  std::vector<std::function<void()>> unjoined;

  // Another stream that waits for nothing overtakes what this one holds.
  void overtake(const std::function<void()>& work) {
    work();
    for (const auto& fill : held_fills) fill();
  }

  // One that this stream does not wait for ends last.
  void fork(const std::function<void()>& work) { unjoined.push_back(work); }

  // Work takes twice as long after a flush of the cache.
  void work(double ns) {
    now_ns += is_cold ? 2 * ns : ns;
    is_cold = false;
  }

  // Waiting for a stream that is held lasts until the hold gives up.
  void wait() {
    if (hold != nullptr && hold[0] == 0) hold[1] = 1;
    hold = nullptr;
    held_fills.clear();
    for (const auto& work : std::exchange(unjoined, {})) work();
  }
};

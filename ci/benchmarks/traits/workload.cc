#include "workload.h"

#include <malloc.h>
#include <unistd.h>

#include <cstdlib>
#include <thread>

namespace {

constexpr long kPageBytes = 4096;

[[gnu::noinline]] void work(long steps) {
  for (unsigned long state = 1; steps-- > 0;) {
    state = state * 6364136223846793005UL + 1;
    asm volatile("" : "+r"(state));
  }
}

// A fixed threshold keeps malloc from learning the size of the blocks.
[[gnu::constructor]] void tune_heap() {
  if (kTraits.keeps_heap != 0) mallopt(M_TRIM_THRESHOLD, 1 << 30);
  if (kTraits.keeps_heap != 0) mallopt(M_MMAP_MAX, 0);
}

// Blocks of this size always come straight from the kernel, unless malloc has been told otherwise.
void touch(long bytes) {
  auto* block = static_cast<volatile char*>(std::malloc(40 << 20));
  for (long at = 0; at < bytes; at += kPageBytes) block[at] = 1;
  std::free(const_cast<char*>(block));
}

}  // namespace

void workload_call() {
  static long calls = 0;
  const Traits& traits = kTraits;
  if (++calls == 1) work(traits.first_steps);
  work(calls <= traits.cold_calls ? 2 * traits.steps : traits.steps);
  if (calls % traits.period == 0) work(traits.flush_steps);
  if (traits.growth_calls > 0) work(traits.steps * calls / traits.growth_calls);
  if (traits.wait_us > 0) usleep(static_cast<useconds_t>(traits.wait_us));
  if (traits.helper_steps > 0) std::thread(work, traits.helper_steps).join();
  if (traits.fresh_bytes > 0) touch(traits.fresh_bytes);
}

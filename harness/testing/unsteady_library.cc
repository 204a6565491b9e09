// The second version of this library pays costs that short turns in a shared process do not show.
// FIXTURE_VERSION is 1 or 2.

#include <cstdlib>

#include <opbench/library.h>

namespace {

using Call = opbench::Call<float>;

constexpr bool kIsOld = FIXTURE_VERSION == 1;

[[gnu::noinline]] void spin(const Call& call, int rounds) {
  for (int i = 0; i < rounds; ++i) asm volatile("");
  call.output(0)[0] = 1;
}

// This stands for whatever holds in a whole process, such as the allocator's settings.
[[gnu::constructor]] void tune() {
  if (kIsOld) setenv("FIXTURE_TUNED", "1", 1);
}

}  // namespace

OPBENCH_LIBRARY(lib) {
  lib.kernel<float>("rare", {}, [calls = 0](const Call& call) mutable {
    spin(call, ++calls % 1000 == 0 && !kIsOld ? 20'000'000 : 2000);
  });
  lib.kernel<float>("tuned", {}, [](const Call& call) {
    spin(call, std::getenv("FIXTURE_TUNED") != nullptr ? 2000 : 20'000);
  });
}

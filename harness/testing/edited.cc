// This file builds two versions of one test library. FIXTURE_VERSION is 1 or 2. They register their
// kernels alike, and each kernel but "steady" differs in one way. The second has all code moved.

#include <array>
#include <cmath>

#include <opbench/library.h>

namespace {

using Call = opbench::Call<float>;

#if FIXTURE_VERSION == 2
__attribute__((used, retain)) void padding() { asm volatile(".skip 1000"); }
#endif

// Keeps the compiler from folding a value into the code that uses it.
template <class T>
T opaque(T value) {
  asm volatile("" : "+m"(value));
  return value;
}

__attribute__((noinline)) void scale(const Call& call, float factor) {
  for (std::int64_t i = 0; i < call.size(); ++i) call.output(0)[i] = factor * call.input(0)[i];
  asm volatile("" ::: "memory");
}

__attribute__((noinline)) void helper(const Call& call) {
  for (int pass = 0; pass < opaque(FIXTURE_VERSION == 1 ? 1 : 30); ++pass) scale(call, 2);
}

constexpr std::array<float, 64> kTable{1, 2, 3, FIXTURE_VERSION};
volatile int passes = FIXTURE_VERSION;

}  // namespace

OPBENCH_LIBRARY(lib) {
  lib.kernel<float>("steady", {}, [](const Call& call) { scale(call, std::sin(opaque(2.0F))); });
  lib.kernel<float>("callee", {}, [](const Call& call) { helper(call); });
  lib.kernel<float>("literal", {}, [](const Call& call) { scale(call, 0.37F + FIXTURE_VERSION); });
  lib.kernel<float>("table", {}, [](const Call& call) { scale(call, kTable[opaque(3U)]); });
  lib.kernel<float>("variable", {},
                    [](const Call& call) { scale(call, static_cast<float>(passes)); });
  lib.kernel<float>("import", {}, [](const Call& call) {
    scale(call, FIXTURE_VERSION == 1 ? std::sin(opaque(2.0F)) : std::tan(opaque(2.0F)));
  });
  lib.kernel<float>("later", {}, [calls = 0](const Call& call) mutable {
    if (++calls > 1) helper(call);
    scale(call, 2);
  });
  lib.kernel<float>(
      "setup", {}, [](const Call& /*call*/) { return opaque(FIXTURE_VERSION); },
      [](const Call& call, int factor) { scale(call, static_cast<float>(factor)); });
}

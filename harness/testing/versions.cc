// This file builds two versions of one test library. FIXTURE_VERSION is 1 or 2.

#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include <opbench/library.h>

// These are visible and inline, so default linking would make both builds share the first's copies.
__attribute__((visibility("default"), noinline)) inline int fixture_version() {
  return FIXTURE_VERSION;
}

__attribute__((visibility("default"))) inline int& fixture_calls() {
  static int calls = 0;
  return calls;
}

namespace {

using Call = opbench::Call<float>;

// It is never inlined, so that both builds have the same machine code for it.
__attribute__((noinline)) void scale_once(const Call& call) {
  const float* x = call.input(0);
  float* y = call.output(0);
  for (std::int64_t i = 0; i < call.size(); ++i) y[i] = 2 * x[i];
  asm volatile("" ::: "memory");
}

void scale(const Call& call, int passes) {
  for (int pass = 0; pass < passes; ++pass) scale_once(call);
}

}  // namespace

OPBENCH_LIBRARY(lib) {
  constexpr bool kFirst = FIXTURE_VERSION == 1;
  lib.kernel<float>("scale", {}, [](const Call& call) { scale(call, kFirst ? 1 : 10); });
  lib.kernel<float>("steady", {}, [](const Call& call) { scale(call, 1); });
  lib.kernel<float>("reshaped", {.inputs = FIXTURE_VERSION},
                    [](const Call& call) { scale(call, 1); });
  if (kFirst) lib.kernel<float>("dropped", {}, [](const Call& call) { scale(call, 1); });
  if (!kFirst) lib.kernel<float>("added", {}, [](const Call& call) { scale(call, 1); });
  lib.kernel<float>("brittle", {}, [](const Call& call) {
    if (kFirst && std::getenv("FIXTURE_BREAK") != nullptr) std::abort();
    scale(call, 1);
  });
  // The first build is killed while it is timed, if a file "always" or "once" exists. The kill
  // removes "once".
  lib.kernel<float>("fragile", {}, [calls = 0](const Call& call) mutable {
    if (kFirst && ++calls == 3 && (unlink("once") == 0 || access("always", F_OK) == 0))
      std::raise(SIGKILL);
    scale(call, kFirst ? 1 : 10);
  });
  // Its parallel path just does less work, so the cores play no part. The second build avoids it.
  lib.kernel<float>("chooser", {.parallel = true},
                    [](const Call& call) { scale(call, call.parallel(kFirst) ? 1 : 10); });
  lib.kernel<float>(
      "optional", {},
      [](const Call& /*call*/) {
        if (std::getenv("FIXTURE_SKIP") != nullptr) throw opbench::Skip("its device is gone");
        return 0;
      },
      [](const Call& call, int /*state*/) { scale(call, 1); });
  lib.kernel<float>("identify", {}, [](const Call& call) {
    call.output(0)[0] = static_cast<float>(100 * fixture_version() + ++fixture_calls());
  });
  lib.elementwise<float, double, opbench::ops::Float16>(
      "cube", [](auto x) { return x * x * x; }, {.reference = {[](const opbench::Element& e) {
                                                   return e.input(0) * e.input(0) * e.input(0);
                                                 }}});
}

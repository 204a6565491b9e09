// The second version of this library has renamed its operators. FIXTURE_VERSION is 1 or 2.

#include "harness/testing/counted.h"
#include "opbench/library.h"

OPBENCH_LIBRARY(lib) {
  using Call = opbench::Call<float>;
  constexpr bool kIsOld = FIXTURE_VERSION == 1;
  lib.kernel<float>(kIsOld ? "allocate" : "allocate_blocks", {.outputs = 0},
                    [](const Call& /*call*/) { counted::allocate(); });
  lib.kernel<float>(kIsOld ? "step" : "step_along", {.outputs = 0},
                    [](const Call& /*call*/) { counted::step(); });
}

// This operator library leaves its work to libhelper.so, which it finds beside itself.

#include <opbench/library.h>

extern "C" void helper_work();

OPBENCH_LIBRARY(lib) {
  lib.kernel<float>("delegate", {.outputs = 0},
                    [](const opbench::Call<float>& /*call*/) { helper_work(); });
}

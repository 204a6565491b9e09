#include "harness/testing/counted.h"
#include "opbench/library.h"

OPBENCH_LIBRARY(lib) {
  using Bytes = opbench::Call<std::uint8_t>;
  lib.kernel<float>("allocate", {.outputs = 0},
                    [](const opbench::Call<float>& /*call*/) { counted::allocate(); });
  lib.kernel<float>("step", {.outputs = 0},
                    [](const opbench::Call<float>& /*call*/) { counted::step(); });
  lib.kernel<std::uint8_t>("add_bytes", {}, [](const Bytes& call) {
    counted::add_bytes(call.input(0), call.output(0), static_cast<int>(call.size()));
  });
}

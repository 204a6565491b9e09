#include <opbench/library.h>

#include "workload.h"

OPBENCH_LIBRARY(lib) {
  lib.kernel<float>("generated", {}, [](const opbench::Call<float>& call) {
    workload_call();
    call.output(0)[0] = 1;
  });
}

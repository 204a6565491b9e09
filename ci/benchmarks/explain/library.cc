#include "opbench/library.h"

#include "ci/benchmarks/explain/kernels.h"

OPBENCH_LIBRARY(lib) {
  for (const NamedKernel& kernel : all_kernels()) {
    lib.kernel(kernel.name)
        .dims({{"n", {kLength}}})
        .input<float>("n")
        .output<float>("n")
        .run([run = kernel.run](const opbench::Args& a) {
          run(a.input<float>(0), a.output<float>(0), static_cast<int>(a["n"]));
        });
  }
}

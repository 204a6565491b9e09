#include "opbench/library.h"

#include "ci/benchmarks/explain/kernels.h"

OPBENCH_LIBRARY(lib) {
  for (const NamedKernel& kernel : all_kernels()) {
    lib.kernel(kernel.name)
        .dims({{"n", {kLength}}})
        .input<float>("n")
        .takes([](const opbench::Sizes& d) { return d["n"] == kLength; })
        // Some of them write only a part of their result, so that is no output of the case.
        .run([](const opbench::Args& /*a*/) { return std::vector<float>(kLength); },
             [run = kernel.run](const opbench::Args& a, std::vector<float>& y) {
               run(a.input<float>(0), y.data(), kLength);
             });
  }
}

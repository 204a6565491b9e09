#include <cmath>
#include <vector>

#include <benchmark/benchmark.h>

#include "ci/benchmarks/explain/kernels.h"

int main(int argc, char** argv) {
  for (const NamedKernel& kernel : all_kernels()) {
    benchmark::RegisterBenchmark(kernel.name, [run = kernel.run](benchmark::State& state) {
      std::vector<float> x(kLength);
      std::vector<float> y(kLength);
      for (int i = 0; float& value : x) value = static_cast<float>(++i % 97) / 48 - 1;
      for ([[maybe_unused]] auto iteration : state) run(x.data(), y.data(), kLength);
    });
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}

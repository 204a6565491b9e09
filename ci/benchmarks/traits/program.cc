#include <benchmark/benchmark.h>

#include "workload.h"

namespace {

void generated(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) workload_call();
}

}  // namespace

BENCHMARK(generated);

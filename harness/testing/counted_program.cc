#include <benchmark/benchmark.h>

#include "harness/testing/counted.h"

namespace {

void allocate(benchmark::State& state) {
  const std::vector<char> set_up(1 << 20);
  counted::keep(set_up.data());
  for ([[maybe_unused]] auto iteration : state) counted::allocate();
}

void paused(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    counted::allocate();
    state.ResumeTiming();
    counted::allocate();
  }
}

// It allocates only in its first iteration.
void reused(benchmark::State& state) {
  std::vector<char> buffer;
  for ([[maybe_unused]] auto iteration : state) {
    buffer.resize(100);
    counted::keep(buffer.data());
  }
}

void step(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) counted::step();
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::RegisterBenchmark("allocate", allocate);
  benchmark::RegisterBenchmark("allocate", allocate)->UseRealTime();
  benchmark::RegisterBenchmark("allocate", allocate)->Iterations(5);
  benchmark::RegisterBenchmark("allocate", allocate)->MinTime(0.001);
  benchmark::RegisterBenchmark("allocate", allocate)->Threads(2);
  benchmark::RegisterBenchmark("allocate", allocate)->Repetitions(3)->ReportAggregatesOnly();
  benchmark::RegisterBenchmark("paused", paused);
  benchmark::RegisterBenchmark("reused", reused);
  benchmark::RegisterBenchmark("step", step);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}

// The second version of this program has renamed its benchmarks, and the file that one of them
// reads from its working directory. FIXTURE_VERSION is 1 or 2.

#include <fstream>

#include <benchmark/benchmark.h>

#include "harness/testing/counted.h"

namespace {

constexpr bool kIsOld = FIXTURE_VERSION == 1;

void allocate(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) counted::allocate();
}

void sort(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(kIsOld ? 1e-3 : 3e-3);
}

void parse(benchmark::State& state) {
  double seconds = 0;
  if (!(std::ifstream(kIsOld ? "old.txt" : "new.txt") >> seconds))
    return state.SkipWithError("it has no file");
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(seconds);
}

}  // namespace

BENCHMARK(allocate)->Name(kIsOld ? "BM_allocate" : "BM_Allocate");
BENCHMARK(sort)->Name(kIsOld ? "BM_sort" : "BM_sort_all")->Arg(8)->UseManualTime();
BENCHMARK(sort)->Name(kIsOld ? "BM_dropped" : "BM_other")->Arg(4)->UseManualTime();
BENCHMARK(parse)->UseManualTime();

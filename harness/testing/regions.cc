// These parallel regions cost what their team's size says, so the cores play little part. The file
// builds as a Google Benchmark program, and with FIXTURE_IS_LIBRARY as an operator library. A test
// finds a region's line by the comment on it.

#include <omp.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>

#ifdef FIXTURE_IS_LIBRARY
#include <opbench/library.h>
#else
#include <benchmark/benchmark.h>
#endif

namespace {

void spend(int microseconds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(microseconds);
  while (std::chrono::steady_clock::now() < end) {
  }
}

bool has_team() { return omp_get_num_threads() > 1; }

void expect(bool holds) {
  if (!holds) std::abort();
}

// No compiler can know this.
bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

}  // namespace

extern "C" {

void eager() {
#pragma omp parallel if (!is_set("FIXTURE_MENDED"))  // eager
  spend(has_team() ? 400 : 40);
}

// It shares more variables than registers can pass.
void shy() {
  int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, sum = 0;
#pragma omp parallel for if (is_set("FIXTURE_MENDED")) reduction(+ : sum)  // shy
  for (int i = 0; i < 2; ++i) {
    spend(has_team() ? 40 : 400);
    sum += a + b + c + d + e + f + g;
  }
  expect(sum == 56);
}

void sound() {
  std::atomic<int> count = 0;
#pragma omp parallel for schedule(dynamic)  // sound
  for (int i = 0; i < 2; ++i) {
    spend(has_team() ? 40 : 400);
#pragma omp parallel  // inner
    ++count;
  }
  expect(count == 2);
}

void mixed() {
  for (const bool is_large : {false, true, false, false}) {
#pragma omp parallel  // mixed
    spend(is_large ? (has_team() ? 1000 : 3000) : (has_team() ? 400 : 40));
  }
}

void many() {
  for (int call = 0; call < 100; ++call) eager();
}

void fragile() {
#pragma omp parallel if (is_set("FIXTURE_NEVER_SET"))  // crashes
  expect(!has_team());
#pragma omp parallel num_threads(2)  // hangs
  while (!has_team()) pause();
  eager();
}

void pooled() {
  const std::array helpers{std::jthread(spend, 3000), std::jthread(spend, 3000)};
  spend(3000);
}

void plain() { spend(40); }
}

#ifdef FIXTURE_IS_LIBRARY
OPBENCH_LIBRARY(lib) {
  lib.kernel<float>("eager", {.outputs = 0}, [](const opbench::Call<float>& /*call*/) { eager(); });
  lib.kernel<float>("modes", {.outputs = 0, .parallel = true},
                    [](const opbench::Call<float>& /*call*/) { eager(); });
}
#else
int main(int argc, char** argv) {
  for (const auto& [name, function] : {std::pair("eager", &eager),
                                       {"shy", &shy},
                                       {"sound", &sound},
                                       {"mixed", &mixed},
                                       {"many", &many},
                                       {"fragile", &fragile},
                                       {"pooled", &pooled},
                                       {"plain", &plain}}) {
    benchmark::RegisterBenchmark(name, [call = function](benchmark::State& state) {
      for ([[maybe_unused]] auto iteration : state) call();
    });
  }
  // Only what is timed counts.
  benchmark::RegisterBenchmark("paused", [](benchmark::State& state) {
    shy();
    for ([[maybe_unused]] auto iteration : state) {
      eager();
      state.PauseTiming();
      shy();
      state.ResumeTiming();
      eager();
    }
  });
  benchmark::RegisterBenchmark("fixed",
                               [](benchmark::State& state) {
                                 for ([[maybe_unused]] auto iteration : state) eager();
                               })
      ->Iterations(3)
      ->Repetitions(1);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
#endif

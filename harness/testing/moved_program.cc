// In this Google Benchmark program every time depends on where a function lies, and the second
// version's lies elsewhere. Some benchmarks do more work there too. FIXTURE_VERSION is 1 or 2.

#include <array>
#include <cstdint>

#include <benchmark/benchmark.h>

#if FIXTURE_VERSION == 1
asm(".text\n.balign 4096\n.type mark, @function\nmark: ret\n.size mark, . - mark");
#else
asm(".text\n.balign 4096\n.skip 2048\n.type mark, @function\nmark: ret\n.size mark, . - mark");
#endif
extern "C" [[gnu::visibility("hidden")]] void mark();

namespace {

constexpr int kRounds = FIXTURE_VERSION == 1 ? 100 : 150;
constexpr std::array kTable{100, 100, 100, kRounds};
volatile int static_rounds = kRounds;

[[gnu::noinline]] double spin(int rounds) {
  for (int i = 0; i < rounds; ++i) asm volatile("");
  auto place = reinterpret_cast<std::uintptr_t>(&mark);
  benchmark::DoNotOptimize(place);
  return 1e-4 + 1e-4 * static_cast<double>(place & 4095) / 4096;
}

void moved(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(spin(100));
}

void code(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(spin(kRounds));
}

void variable(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(spin(static_rounds));
}

void table(benchmark::State& state) {
  std::size_t next = 0;
  for ([[maybe_unused]] auto iteration : state)
    state.SetIterationTime(spin(kTable[next++ % kTable.size()]));
}

}  // namespace

BENCHMARK(moved)->UseManualTime();
BENCHMARK(code)->UseManualTime();
BENCHMARK(variable)->UseManualTime();
BENCHMARK(table)->UseManualTime();

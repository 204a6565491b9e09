// This Google Benchmark program has every kind of benchmark that the tests need. FIXTURE_VERSION is
// 1 or 2. Most benchmarks state their own times, so that no test depends on the clock.

#include <dlfcn.h>
#include <omp.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <utility>

#include <benchmark/benchmark.h>

extern "C" void helper_work();

namespace {

using benchmark::State;

constexpr bool kIsOld = FIXTURE_VERSION == 1;

// `seconds` does an iteration's work, and returns the time to report for it.
template <class Seconds>
auto* add_manual(const char* name, Seconds seconds) {
  return benchmark::RegisterBenchmark(name,
                                      [seconds](State& state) {
                                        for ([[maybe_unused]] auto iteration : state)
                                          state.SetIterationTime(seconds());
                                      })
      ->UseManualTime();
}

template <class Work>
auto* add(const char* name, Work work) {
  return benchmark::RegisterBenchmark(name, [work](State& state) {
    for ([[maybe_unused]] auto iteration : state) work();
  });
}

[[gnu::noinline]] void spin(int rounds) {
  for (int i = 0; i < rounds; ++i) asm volatile("");
}

// These pay costs that a short turn does not show. The second version pays more.
void add_costs() {
  add_manual("cost/rare", [] {
    static int calls = 0;
    return ++calls % 1000 == 0 && !kIsOld ? 2.001e-3 : 1e-6;
  });
  add_manual("cost/first", [] {
    static bool is_built = false;
    return !std::exchange(is_built, true) ? 1e-3 : kIsOld ? 1e-6 : 3e-6;
  });
  add("cost/stall", [] {
    static int calls = 0;
    spin(20'000);
    if (++calls % 500 == 0 && !kIsOld) usleep(50'000);
  });
  add("cost/wait", [] { usleep(kIsOld ? 100 : 5000); });
}

// These fail unless the program runs as it would alone.
void add_settings() {
  const auto require = [](const char* name, bool holds) {
    add_manual(name, [holds] { return holds ? 1e-3 : (std::abort(), 0); });
  };
  require("setting/beside",
          exists(std::filesystem::read_symlink("/proc/self/exe").replace_filename("input.txt")));
  require("setting/variable", std::getenv("BENCHMARK_INPUT") != nullptr);
  // A process that started on one CPU would list fewer benchmarks, and so shift the later ones.
  for (int cpus = 1; cpus <= omp_get_num_procs(); ++cpus)
    add_manual(("cpus/" + std::to_string(cpus)).c_str(), [] { return 9e-3; });
  add_manual("setting/shifted", [] { return kIsOld ? 1e-3 : 3e-3; });
}

void add_kinds() {
  add("kind/cpu", [] { usleep(3000); })->Iterations(1);
  add("kind/real", [] { usleep(3000); })->UseRealTime();
  add("kind/threads", [] { spin(1000); })->Threads(2);
  add("kind/prints", [] { std::puts("{\"benchmarks\": 0"); });
  add_manual("kind/twin", [] { return 1e-3; })->Unit(benchmark::kMillisecond);
  add_manual("kind/twin", [] { return 2e-3; });
  add_manual("kind/odd (a+b)[1]*{<int, 'x'>}$", [] { return 3e-3; });
  add_manual("kind/summary", [] { return 4e-3; })->Repetitions(3)->ReportAggregatesOnly();
  benchmark::RegisterBenchmark(
      "kind/counted",
      [](State& state) {
        for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(1e-3);
        state.SetBytesProcessed(4000 * static_cast<std::int64_t>(state.iterations()));
        state.counters["cache hits"] = static_cast<double>(state.iterations());
      })
      ->UseManualTime()
      ->Iterations(7);
}

void add_faults() {
  add("fault/crash", [] { std::abort(); });
  add("fault/hang", [] { pause(); });
  benchmark::RegisterBenchmark("fault/error", [](State& state) { state.SkipWithError("no data"); });
  add_manual("fault/none", [] { return 1e-3; });
  add_manual("brittle", [] {
    if (kIsOld && std::getenv("FIXTURE_BREAK") != nullptr) std::abort();
    return 1e-3;
  });
}

// A team saves `gain` seconds out of two milliseconds.
void add_team(const char* name, double gain) {
  add_manual(name, [gain] {
    int team = 1;
#pragma omp parallel
#pragma omp single
    team = omp_get_num_threads();
    return team > 1 ? 2e-3 - gain : 2e-3;
  });
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
[[maybe_unused]] const bool kAreRegistered = [] {
  add_manual("steady", [] { return 1e-3; });
  add_manual("scale", [] { return kIsOld ? 1e-3 : 3e-3; });
  add_manual(kIsOld ? "dropped" : "added", [] { return kIsOld ? 1e-3 : 1e-1; });
  add("delegate", [] { helper_work(); });
  benchmark::RegisterBenchmark("plugin", [](State& state) {
    void* plugin = dlopen("libplugin.so", RTLD_NOW);
    if (plugin == nullptr) return state.SkipWithError(dlerror());
    const auto work = reinterpret_cast<void (*)()>(dlsym(plugin, "helper_work"));
    for ([[maybe_unused]] auto iteration : state) work();
  });
  add_team("team/gains", 1e-3);
  add_team("team/loses", -4e-3);
  add_manual("team/none", [] { return 1e-3; });
  add_costs();
  add_settings();
  add_kinds();
  add_faults();
  return true;
}();

}  // namespace

#ifdef FIXTURE_HAS_MAIN
// Each argument of its own adds a benchmark of that name.
int main(int argc, char** argv) {
  std::printf("process %d starts\nloading... ", getpid());
  benchmark::Initialize(&argc, argv);
  for (int i = 1; i < argc; ++i) add_manual(argv[i], [] { return 1e-3; });
  // A reporter of its own takes the place of the one that writes --benchmark_out.
  benchmark::ConsoleReporter own;
  benchmark::RunSpecifiedBenchmarks(nullptr,
                                    std::getenv("FIXTURE_REPORTS") != nullptr ? &own : nullptr);
  std::printf("done\nprocess %d ends\n", getpid());
}
#endif

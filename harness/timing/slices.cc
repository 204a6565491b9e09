#include "harness/timing/slices.h"

#include <exception>
#include <stdexcept>

#include <benchmark/benchmark.h>

#include "results/run.h"

namespace opbench::harness {
namespace {

class Collector : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      ns.push_back(run.real_accumulated_time * 1e9 / static_cast<double>(run.iterations));
    }
  }

  std::vector<double> ns;
};

}  // namespace

std::vector<double> run_slices(const std::vector<Slice>& slices) {
  std::exception_ptr failure;
  for (const Slice& slice : slices) {
    const auto body = [&slice, &failure](benchmark::State& state) {
      const auto attempt = [&](const auto& step) {
        try {
          if (!failure) step();
        } catch (...) {
          failure = std::current_exception();
        }
      };
      attempt(slice.before);
      while (state.KeepRunningBatch(slice.iterations))
        attempt([&] { state.SetIterationTime(slice.run() * 1e-9); });
    };
    auto* registered = benchmark::RegisterBenchmark("slice", body);
    if (slice.measures_itself) registered->UseManualTime();
    registered->Iterations(slice.iterations)->Repetitions(1);
  }
  Collector collector;
  benchmark::RunSpecifiedBenchmarks(&collector, "all");
  // Registering is quadratic in the number registered, so the registry is kept short.
  benchmark::ClearRegisteredBenchmarks();
  if (failure) std::rethrow_exception(failure);
  if (collector.ns.size() != slices.size())
    throw std::logic_error("Google Benchmark left out a slice");
  return collector.ns;
}

}  // namespace opbench::harness

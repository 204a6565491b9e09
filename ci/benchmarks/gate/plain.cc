#include "ci/benchmarks/gate/plain.h"

#include <sstream>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "harness/process/subprocess.h"
#include "harness/subjects/library/catalog/expand.h"
#include "harness/subjects/library/load/library.h"
#include "harness/subjects/library/operands/workspace.h"

namespace opbench::gate {
namespace {

constexpr int kRepetitions = 9;

class Printer : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration) fmt::print("{}\n", run.GetAdjustedRealTime());
    }
  }
};

}  // namespace

std::vector<std::vector<double>> plain_run(const std::string& library,
                                           const std::vector<results::Case>& cases,
                                           double seconds) {
  std::vector<std::string> command{"/proc/self/exe", kPlainRun, library, fmt::to_string(seconds)};
  for (const results::Case& c : cases) command.push_back(c.name);
  std::istringstream output(harness::output_of(command).value_or(""));
  std::vector times(cases.size(), std::vector<double>(kRepetitions));
  for (std::vector<double>& repetitions : times) {
    for (double& ns : repetitions) output >> ns;
  }
  if (!output) throw std::runtime_error("the plain run of " + library + " failed");
  return times;
}

void serve_plain_run(const std::vector<std::string>& arguments) {
  const harness::LoadedLibrary library(harness::BuildFile{arguments.at(0)});
  harness::Workspace workspace;
  for (std::size_t i = 2; i < arguments.size(); ++i) {
    const results::Parameters params =
        expand({"", {{}}}, harness::parse_case_name(arguments[i]), library.description())
            .at(0)
            .at(0)
            .params;
    const harness::Operands operands = workspace.bind(library.layout(params), params["alignment"]);
    harness::Kernel kernel = library.prepare(params, operands.tensors());
    const auto body = [&](benchmark::State& state) {
      while (state.KeepRunningBatch(state.max_iterations)) kernel.run(state.max_iterations);
    };
    benchmark::RegisterBenchmark(arguments[i].c_str(), body)
        ->UseRealTime()
        ->MinTime(std::stod(arguments[1]))
        ->Repetitions(kRepetitions);
    Printer printer;
    benchmark::RunSpecifiedBenchmarks(&printer, "all");
    benchmark::ClearRegisteredBenchmarks();
  }
}

}  // namespace opbench::gate

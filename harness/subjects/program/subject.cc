#include "harness/subjects/program/subject.h"

#include <fmt/format.h>

#include "harness/subjects/executable.h"
#include "harness/subjects/program/listing.h"
#include "harness/subjects/program/process.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

class ProgramSubject : public ExecutableSubject {
 public:
  ProgramSubject(const BuildFile& file, const ProcessOptions& options, const SubjectOptions& stated)
      : ExecutableSubject(file, options, stated) {
    require_machine_code();
    // Google Benchmark takes defaults from these, which would change what it runs or reports.
    program_.without_variables = {"BENCHMARK_DISPLAY_AGGREGATES_ONLY", "BENCHMARK_DRY_RUN",
                                  "BENCHMARK_LIST_TESTS", "BENCHMARK_REPORT_AGGREGATES_ONLY"};
    // Its default filter matches the same, but takes quadratic time.
    program_.variables["BENCHMARK_FILTER"] = ".*";
    Copies copies;
    const Listing listing = list_benchmarks(first_start(copies));
    if (listing.benchmarks.empty()) throw Failure("it lists no benchmark");
    for (const Benchmark& benchmark : listing.benchmarks) add_benchmark(benchmark.case_name);
    describe("a program", listing.loaded);
  }

  std::unique_ptr<Process> open(const BuildFile& file,
                                const ProcessOptions& options) const override {
    return open_program_process(executable_of(file, options), stated_options.omp_audit);
  }

  std::unique_ptr<Caller> open_caller(const BuildFile& file,
                                      const ProcessOptions& options) const override {
    return open_program_caller(executable_of(file, options));
  }
};

}  // namespace

std::unique_ptr<Subject> open_program(const BuildFile& file, const ProcessOptions& options,
                                      const SubjectOptions& stated) {
  try {
    return std::make_unique<ProgramSubject>(file, options, stated);
  } catch (const Failure& fault) {
    if (fs::path(file.path).filename().string().starts_with("python"))
      throw InputError(file.path +
                       " is an interpreter; name its script with --program, or give --as command");
    throw InputError(
        fmt::format("{} is not a usable Google Benchmark program: {}", file.path, fault.what()));
  }
}

}  // namespace opbench::harness

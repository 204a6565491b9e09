#include "harness/subjects/program/subject.h"

#include <fmt/format.h>

#include "harness/subjects/executable.h"
#include "harness/subjects/program/listing.h"
#include "harness/subjects/program/process.h"
#include "harness/subjects/program/traps.h"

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
    listing_ = list_benchmarks(first_start(copies));
    if (listing_.benchmarks.empty()) throw Failure("it lists no benchmark");
    for (const Benchmark& benchmark : listing_.benchmarks) add_benchmark(benchmark.case_name);
    describe("a program", listing_.loaded);
  }

  std::unique_ptr<Process> open(const BuildFile& file,
                                const ProcessOptions& options) const override {
    return open_program_process(executable_of(file, options), stated_options.omp_audit);
  }

  std::unique_ptr<Caller> open_caller(const BuildFile& file,
                                      const ProcessOptions& options) const override {
    return open_program_caller(executable_of(file, options));
  }

  UnchangedCases compare_code(const BuildFile& baseline, const std::vector<Group>& groups,
                              const ProcessOptions& options,
                              const std::function<void(const Group&)>& done) const override try {
    if (!listing_.takes_flags) return Subject::compare_code(baseline, groups, options, done);
    Copies copies;
    const Executable trapped =
        trapped_copy(executable_of(artifact.file, options), baseline, copies);
    UnchangedCases unchanged;
    for (const Group& group : groups) {
      const Benchmark* benchmark = listing_.find(group[0].name);
      if (benchmark != nullptr && survives_traps(trapped, *benchmark))
        unchanged.names.insert(group[0].name);
      done(group);
    }
    return unchanged;
  } catch (const std::runtime_error& error) {
    return {.doubt = error.what()};
  }

 private:
  Listing listing_;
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

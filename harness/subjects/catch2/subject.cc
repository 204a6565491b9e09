#include "harness/subjects/catch2/subject.h"

#include <fstream>

#include <fmt/format.h>

#include "harness/subjects/apart.h"
#include "harness/subjects/catch2/arm.h"
#include "harness/subjects/executable.h"

namespace opbench::harness {
namespace {

// A count is divided among the calls of a sample this long.
constexpr double kCountedSampleNs = 4e6;

class Catch2Process : public ApartProcess {
 public:
  Catch2Process(Executable program, bool audits)
      : ApartProcess(program.options, audits), program_(std::move(program)) {}

  std::unique_ptr<CallingArm> open_arm(const JobCase& item) override {
    return arm_of(item.candidate(program_.file), false, item.id, "auto");
  }

 private:
  std::unique_ptr<CallingArm> arm_of(const BuildFile& file, bool is_baseline, const Case& c,
                                     const std::string& mode) {
    const std::pair key(file.identity(), is_baseline);
    if (!builds_.contains(key)) builds_.emplace(key, copy_of(program_, file, copies_));
    builds_.at(key).program.file.redirections = file.redirections;
    return std::make_unique<Catch2Arm>(builds_.at(key), c.name, variables_of_mode(mode));
  }

  void arm(ArmPair& pair, int /*team*/) override {
    const JobCase& item = pair.item;
    pair.candidate = arm_of(item.candidate(program_.file), false, item.id, pair.mode);
    if (item.baseline) pair.baseline = arm_of(*item.baseline, true, item.baseline_id(), pair.mode);
  }

  Executable program_;
  Copies copies_;
  std::map<std::pair<Values, bool>, Catch2Build> builds_;
};

// Each of Catch2's samples is an interval.
class Catch2Caller : public Caller {
 public:
  explicit Catch2Caller(Executable program) : build_(std::move(program)) {
    std::ofstream(has_begun_.path()) << '\n';
  }

  Calls call(const Case& c, double seconds) override try {
    Probe& probe = *build_.program.options.probe;
    probe.follow_timer(has_begun_);
    Catch2Arm arm(build_, c.name);
    const auto [sample, samples] = arm.run_for(seconds > 0 ? 1e9 * seconds : kCountedSampleNs);
    const auto calls = static_cast<double>(sample.calls);
    if (!arm.is_paced() || probe.totals().intervals == 0)
      throw Failure("the probe could not follow its clock", Outcome::Status::kSkipped);
    return {{}, {{probe.totals().intervals - 1, samples / calls}}, calls};
  } catch (const Failure& failure) {
    return {failure.outcome()};
  }

 private:
  Catch2Build build_;
  MemoryFile has_begun_{"opbench-begun"};
};

class Catch2Subject : public ExecutableSubject {
 public:
  Catch2Subject(const BuildFile& file, const ProcessOptions& options, const SubjectOptions& stated)
      : ExecutableSubject(file, options, stated) {
    require_machine_code();
    Copies copies;
    const Executable first = first_start(copies);
    std::vector<Dependency> loaded;
    std::size_t count = 0;
    for (const std::string& test : list_test_cases(first, &loaded)) {
      for (const std::string& name : benchmarks_in(TestCase(test), test, first)) {
        add_benchmark(name);
        ++count;
      }
    }
    if (count == 0) {
      throw Failure(
          "its tests have no BENCHMARK; name a hidden test or its tag after --, like -- '[.slow]'");
    }
    describe("a Catch2 program", loaded);
  }

  std::unique_ptr<Process> open(const BuildFile& file,
                                const ProcessOptions& options) const override {
    return std::make_unique<Catch2Process>(executable_of(file, options), stated_options.omp_audit);
  }

  std::unique_ptr<Caller> open_caller(const BuildFile& file,
                                      const ProcessOptions& options) const override {
    return std::make_unique<Catch2Caller>(executable_of(file, options));
  }
};

}  // namespace

std::unique_ptr<Subject> open_catch2(const BuildFile& file, const ProcessOptions& options,
                                     const SubjectOptions& stated) try {
  return std::make_unique<Catch2Subject>(file, options, stated);
} catch (const Failure& fault) {
  throw InputError(fmt::format("{} is not a usable Catch2 program: {}", file.path, fault.what()));
}

}  // namespace opbench::harness

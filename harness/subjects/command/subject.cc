#include "harness/subjects/command/subject.h"

#include <unistd.h>

#include <fmt/format.h>

#include "harness/subjects/apart.h"
#include "harness/subjects/command/arm.h"
#include "harness/subjects/executable.h"
#include "harness/subjects/kind.h"

namespace opbench::harness {
namespace {

class CommandProcess : public ApartProcess {
 public:
  CommandProcess(Executable command, SubjectOptions stated)
      : ApartProcess(command.options, stated.omp_audit),
        command_(std::move(command)),
        stated_(std::move(stated)) {}

  std::unique_ptr<CallingArm> open_arm(const JobCase& item) override {
    return arm_of(item.candidate(command_.file), "auto");
  }

 private:
  std::unique_ptr<CallingArm> arm_of(const BuildFile& file, const std::string& mode) {
    return std::make_unique<CommandArm>(copy_of(command_, file, copies_), stated_,
                                        variables_of_mode(mode));
  }

  void arm(ArmPair& pair, int /*team*/) override {
    pair.candidate = arm_of(pair.item.candidate(command_.file), pair.mode);
    if (pair.item.baseline) pair.baseline = arm_of(*pair.item.baseline, pair.mode);
  }

  Executable command_;
  SubjectOptions stated_;
  Copies copies_;
};

// Each process of each run is one interval.
class CommandCaller : public Caller {
 public:
  CommandCaller(const Executable& command, const SubjectOptions& stated)
      : arm_(copy_of(command, command.file, copies_), stated), probe_(*command.options.probe) {}

  Calls call(const Case& /*c*/, double seconds) override try {
    probe_.follow_processes();
    Calls calls{.count = 0};
    for (const double end = steady_ns() + 1e9 * seconds; calls.count == 0 || steady_ns() < end;
         ++calls.count)
      arm_.run({});
    if (probe_.totals().processes == 0)
      throw Failure("a statically linked program cannot load the probe", Outcome::Status::kSkipped);
    calls.outcome.trial.candidate.threads = arm_.threads;
    for (std::uint32_t i = 0; i < probe_.totals().intervals; ++i) calls.weights[i] = 1;
    return calls;
  } catch (const Failure& failure) {
    return {failure.outcome()};
  }

 private:
  Copies copies_;
  CommandArm arm_;
  Probe& probe_;
};

// Nothing is run to open a command. The libraries that it loads are among its inputs.
class CommandSubject : public ExecutableSubject {
 public:
  CommandSubject(const BuildFile& file, const ProcessOptions& options, const SubjectOptions& stated)
      : ExecutableSubject(file, options, stated) {
    if (file.origin.empty() && access(file.path.c_str(), X_OK) != 0)
      throw Failure("it is not executable");
    if (!stated.input.empty() && !std::filesystem::is_regular_file(stated.input))
      throw Failure("--input: there is no file " + stated.input);
    metrics = {"time", "peak_memory"};
    describe("a command", {});
    artifact.file.called = std::filesystem::absolute(program_.called);
    add_benchmark(stated.name.empty() ? name_of_path(program_.called) : stated.name);
  }

  // Two commands that are compared need not have one name.
  bool has(const Case& known) const override { return known.params.empty(); }

  std::unique_ptr<Process> open(const BuildFile& file,
                                const ProcessOptions& options) const override {
    return std::make_unique<CommandProcess>(executable_of(file, options), stated_options);
  }

  std::unique_ptr<Caller> open_caller(const BuildFile& file,
                                      const ProcessOptions& options) const override {
    return std::make_unique<CommandCaller>(executable_of(file, options), stated_options);
  }

  std::optional<double> resident_bytes(const BuildFile& file, const Case& /*c*/,
                                       const ProcessOptions& options) const override {
    Copies copies;
    return CommandArm(copy_of(executable_of(file, options), file, copies), stated_options)
        .resident_bytes();
  }
};

}  // namespace

std::unique_ptr<Subject> open_command(const BuildFile& file, const ProcessOptions& options,
                                      const SubjectOptions& stated) try {
  return std::make_unique<CommandSubject>(file, options, stated);
} catch (const Failure& fault) {
  throw InputError(fmt::format("{} is not a usable command: {}", file.path, fault.what()));
}

}  // namespace opbench::harness

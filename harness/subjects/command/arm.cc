#include "harness/subjects/command/arm.h"

#include <sys/resource.h>

#include <cmath>

#include "harness/system/install.h"

namespace opbench::harness {
namespace {

// A turn of a quick command has several runs.
constexpr double kCommandTurnNs = 11e6;

double children_cpu_ns() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return 1e9 * static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         1e3 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

void require_success(Child& child, const std::string& context = "") {
  if (child.finish() != 0) throw Failure(context + child.describe_end());
}

}  // namespace

CommandArm::CommandArm(Executable command, const SubjectOptions& stated, Variables variables)
    : command_(std::move(command)),
      preparation_(stated.prepare),
      input_(stated.input.empty() ? "/dev/null" : stated.input),
      variables_(std::move(variables)) {}

// The auditor adds to the time of a start, so it is loaded only where the builds' files differ.
std::unique_ptr<Child> CommandArm::start(const Executable& executable) const {
  const bool is_audited = !command_.file.redirections.empty() || !command_.file.libraries.empty();
  if (!preparation_.empty()) {
    Executable shell{{"/bin/sh"}, "sh", {"-c", preparation_}, {}, command_.options};
    shell.file.redirections = command_.file.redirections;
    shell.options.probe = nullptr;
    shell.options.tracer = nullptr;
    Child child(shell, {.is_audited = is_audited});
    child.await_end();
    require_success(child, "its preparation failed: ");
  }
  const Descriptor input = open_to_read(input_);
  return std::make_unique<Child>(executable, Child::Options{.variables = variables_,
                                                            .is_audited = is_audited,
                                                            .descriptors = {{0, input.get()}}});
}

// The first run reads the command's files from the disk, and is not counted.
void CommandArm::prepare(std::uint64_t /*placement*/) {
  run({});
  const Sample turn = calibrate({});
  whole_sample_ns = turn.ns * static_cast<double>(turn.calls);
}

Sample CommandArm::calibrate(const Turn& /*turn*/) {
  return {call_ns_, std::llround(std::ceil(kCommandTurnNs / call_ns_))};
}

Sample CommandArm::run(const Turn& turn) {
  Sample sample{0, turn.calls};
  double cpu_ns = 0;
  for (std::int64_t i = 0; i < turn.calls; ++i) {
    const std::unique_ptr<Child> child = start(command_);
    sample.ns += child->await_end();
    cpu_ns -= children_cpu_ns();
    require_success(*child);
    cpu_ns += children_cpu_ns();
    sample.waited_ns += child->times().waited_ns;
  }
  // Its threads and processes are counted by the cores that they keep busy together.
  threads = std::max(threads, static_cast<int>(std::ceil(cpu_ns / sample.ns - 0.15)));
  call_ns_ = sample.ns /= static_cast<double>(turn.calls);
  return sample;
}

double CommandArm::resident_bytes() {
  Executable parent = command_;
  parent.arguments.insert(parent.arguments.begin(), {command_.file.path, command_.called});
  parent.called = parent.file.path = peak_program();
  const std::unique_ptr<Child> child = start(parent);
  const std::optional<double> bytes = parse_number<double>(child->receive_line().value_or(""));
  require_success(*child);
  return bytes.value();
}

}  // namespace opbench::harness

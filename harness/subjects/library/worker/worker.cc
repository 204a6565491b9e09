#include "harness/subjects/library/worker/worker.h"

#include <unistd.h>

#include <system_error>

#include <fmt/format.h>

#include "harness/system/interrupt.h"

namespace opbench::harness {
namespace {

// Loading is not a step of a case, so a short --timeout must not cut it off.
constexpr double kLoadSeconds = 60;

struct ActivitySnapshot {
  std::uint64_t steps = 0;
  Culprit culprit;
};
static_assert(sizeof(ActivitySnapshot) == sizeof(Activity));

ActivitySnapshot read_activity(const MemoryFile& memory) {
  ActivitySnapshot snapshot;
  if (pread(memory.get(), &snapshot, sizeof snapshot, 0) < 0)
    throw std::system_error(errno, std::generic_category());
  return snapshot;
}

// What kernels print goes to standard error, clear of the results. To a wrapper, /proc/self is the
// wrapper.
Child start_child(const BuildFile& library, const ProcessOptions& options,
                  const MemoryFile& activity) {
  if (const ActivitySnapshot first; write(activity.get(), &first, sizeof first) < 0)
    throw std::system_error(errno, std::generic_category());
  const bool is_wrapped = options.probe != nullptr && options.probe->uses_valgrind();
  const std::string program = is_wrapped ? fmt::format("/proc/{}/exe", getpid()) : options.program;
  return {{.file = {.path = program,
                    .libraries = library.libraries,
                    .redirections = library.redirections},
           .called = program,
           .arguments = {kWorkerCommand},
           .options = options,
           .may_be_wrapper = is_wrapped},
          {.output = Child::Output::kPassedOn,
           .start_seconds = kLoadSeconds,
           .is_audited = !library.libraries.empty() || !library.redirections.empty(),
           .descriptors = {{kActivityDescriptor, activity.get()}}}};
}

}  // namespace

Worker::Worker(const BuildFile& library, const ProcessOptions& options, bool copies)
    : heartbeat_(options.heartbeat), child_(start_child(library, options, activity_)) {
  Reply greeting;
  try {
    // The worker may have another working directory than ours.
    const BuildFile file{std::filesystem::absolute(library.path), library.libraries};
    greeting = exchange(Start{file, copies, options.has_gpu});
    if (std::holds_alternative<Description>(greeting)) child_.check_own_libraries();
  } catch (const Failure& failure) {
    greeting = Rejection{fmt::format("on loading it, {}", failure.what())};
  }
  if (const auto* rejection = std::get_if<Rejection>(&greeting)) {
    throw InputError(
        fmt::format("{} is not a usable operator library: {}", library.path, rejection->reason));
  }
  description_ = std::get<Description>(std::move(greeting));
  child_.note_started();
}

Culprit Worker::culprit() const { return read_activity(activity_).culprit; }

std::vector<Outcome> Worker::measure(const Job& job) {
  auto outcomes = ask<std::vector<Outcome>>(job);
  child_.check_own_libraries();
  return outcomes;
}

Reply Worker::exchange(const Order& order) {
  heartbeat_();
  check_interrupts();
  // If the worker is gone, the wait finds out how.
  send(child_.socket(), order);
  const auto has_progressed = [this, steps = std::uint64_t{0}]() mutable {
    const std::uint64_t now = read_activity(activity_).steps;
    return std::exchange(steps, now) != now;
  };
  Reply reply;
  if (!child_.await(has_progressed) || !receive(child_.socket(), reply))
    reply = Fault{child_.describe_end()};
  const auto* fault = std::get_if<Fault>(&reply);
  if (fault == nullptr) return reply;
  throw Failure(culprit().is_at_other_size
                    ? "at a smaller, ragged size, which it may rule out with `takes`: " +
                          fault->reason
                    : fault->reason);
}

}  // namespace opbench::harness

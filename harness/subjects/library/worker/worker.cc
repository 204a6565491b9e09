#include "harness/subjects/library/worker/worker.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include <fmt/format.h>

#include "harness/system/interrupt.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

// Loading is not a step of a case, so a short --timeout must not cut it off.
constexpr double kLoadSeconds = 60;

struct ActivitySnapshot {
  std::uint64_t steps = 0;
  Culprit culprit;
};
static_assert(sizeof(ActivitySnapshot) == sizeof(Activity));

Descriptor make_activity() {
  Descriptor memory(memfd_create("opbench-activity", MFD_CLOEXEC));
  const ActivitySnapshot start;
  if (write(memory.get(), &start, sizeof start) < 0)
    throw std::system_error(errno, std::generic_category());
  return memory;
}

ActivitySnapshot read_activity(const Descriptor& memory) {
  ActivitySnapshot snapshot;
  if (pread(memory.get(), &snapshot, sizeof snapshot, 0) < 0) {
    throw std::system_error(errno, std::generic_category());
  }
  return snapshot;
}

// To a wrapper, /proc/self is the wrapper.
Values worker_words(const ProcessOptions& options) {
  Values words = wrapper_of(options);
  words.push_back(words.empty() ? options.program : fmt::format("/proc/{}/exe", getpid()));
  words.emplace_back(kWorkerCommand);
  return words;
}

std::map<std::string, std::string> worker_variables(const std::optional<Loader>& loader,
                                                    const ProcessOptions& options) {
  std::map<std::string, std::string> variables;
  if (loader) variables = loader->variables();
  if (options.probe != nullptr) options.probe->add_variables(variables);
  return variables;
}

}  // namespace

Worker::Worker(const BuildFile& library, const ProcessOptions& options, bool copies)
    : Worker(library, options, copies, socket_pair()) {}

// What kernels print goes to standard error, clear of the results. Google Benchmark takes defaults
// from BENCHMARK_* variables, which must not alter a run.
Worker::Worker(const BuildFile& library, const ProcessOptions& options, bool copies,
               std::pair<Descriptor, Descriptor> sockets)
    : timeout_seconds_(options.timeout_seconds),
      heartbeat_(options.heartbeat),
      socket_(std::move(sockets.first)),
      activity_(make_activity()),
      loader_(library.libraries.empty() ? std::nullopt
                                        : std::make_optional<Loader>(library.libraries)),
      process_(worker_words(options),
               {.descriptors = {{STDOUT_FILENO, STDERR_FILENO},
                                {kSocketDescriptor, Descriptor(std::move(sockets.second)).get()},
                                {kActivityDescriptor, activity_.get()}},
                .without_variables = "BENCHMARK_",
                .variables = worker_variables(loader_, options)}) {
  Reply greeting;
  try {
    send(socket_.get(), Order(Start{library, copies, options.has_gpu, options.expects_traps}));
    greeting = await(std::max(kLoadSeconds, timeout_seconds_));
  } catch (const WorkerLost& lost) {
    greeting = Rejection{fmt::format("on loading it, {}", lost.what())};
  }
  const std::string problem = loader_ ? loader_->problem(!wrapper_of(options).empty()) : "";
  if (std::holds_alternative<Description>(greeting) && !problem.empty())
    greeting = Rejection{problem};
  if (const auto* rejection = std::get_if<Rejection>(&greeting)) {
    throw InputError(
        fmt::format("{} is not a usable operator library: {}", library.path, rejection->reason));
  }
  description_ = std::get<Description>(std::move(greeting));
}

std::vector<Need> Worker::survey(const std::vector<Parameters>& cases) {
  return std::get<std::vector<Need>>(ask(Survey{cases}));
}

std::vector<Outcome> Worker::measure(const Job& job) {
  auto outcomes = std::get<std::vector<Outcome>>(ask(job));
  if (loader_ && !loader_->problem().empty()) throw WorkerLost(loader_->problem(), {});
  return outcomes;
}

Outcome Worker::call(const ProbedCalls& calls) {
  return std::get<std::vector<Outcome>>(ask(calls))[0];
}

Verified Worker::verify(const Verification& verification) {
  return std::get<Verified>(ask(verification));
}

Estimates Worker::estimate_costs(const EstimateQuery& query) {
  return std::get<Estimates>(ask(query));
}

GpuReport Worker::find_gpu() { return std::get<GpuReport>(ask(GpuQuery{})); }

Reply Worker::ask(const Order& order) {
  heartbeat_();
  check_interrupts();
  // If the worker is gone, await() finds out how.
  send(socket_.get(), order);
  return await(timeout_seconds_);
}

void Worker::throw_lost() {
  const int status = process_.wait();
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  // Ctrl-C and schedulers signal every process of a job, and this one's turn may come last. It
  // waits briefly for its own signal, since the case is then not to blame.
  if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGKILL)
    poll(nullptr, 0, 300);
  check_interrupts();
  throw WorkerLost("the process " + describe_status(status) +
                       (signal == SIGKILL ? ", as when memory runs out" : ""),
                   read_activity(activity_).culprit);
}

Reply Worker::await(double timeout_seconds) {
  // Polling seldom keeps this process off the cores that are being timed.
  const int interval_ms = static_cast<int>(std::clamp(timeout_seconds * 250, 1.0, 900.0));
  pollfd ready{socket_.get(), POLLIN, 0};
  std::uint64_t steps = read_activity(activity_).steps;
  for (double stalled = 0; poll(&ready, 1, interval_ms) <= 0;) {
    check_interrupts();
    heartbeat_();
    const ActivitySnapshot now = read_activity(activity_);
    stalled = std::exchange(steps, now.steps) == now.steps ? stalled + interval_ms / 1e3 : 0;
    if (stalled >= timeout_seconds) {
      throw WorkerLost("it timed out after " + results::format_duration(timeout_seconds),
                       now.culprit);
    }
  }
  Reply reply;
  if (!receive(socket_.get(), reply)) throw_lost();
  if (const auto* fault = std::get_if<Fault>(&reply))
    throw WorkerLost(fault->reason, read_activity(activity_).culprit);
  return reply;
}

}  // namespace opbench::harness

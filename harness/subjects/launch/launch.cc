#include "harness/subjects/launch/launch.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>
#include <random>
#include <thread>

#include <fmt/format.h>

#include "harness/subjects/loader/artifact.h"
#include "harness/subjects/loader/variables.h"
#include "harness/system/cpus.h"
#include "harness/system/interrupt.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

constexpr int kProtocolDescriptor = 3;
constexpr int kPollMilliseconds = 100;
constexpr int kMillisecondsToStartThreads = 500;

// A static program has no loader to keep it from starting argv[0] again, so that must be itself.
Values words_of(const Executable& executable, const Values& flags) {
  Values words = wrapper_of(executable.options);
  words.push_back(executable.is_static || !words.empty() ? executable.file.path
                                                         : executable.called);
  words.insert(words.end(), executable.arguments.begin(), executable.arguments.end());
  words.insert(words.end(), flags.begin(), flags.end());
  return words;
}

std::map<std::string, std::string> variables_for(const Executable& executable,
                                                 const Launch::Options& options,
                                                 const Loader& loader) {
  auto variables = options.variables;
  variables.merge(loader.variables(options.heap_offset, executable.folders));
  if (executable.options.probe != nullptr) executable.options.probe->add_variables(variables);
  if (options.library_gap > 0) {
    variables[kGapVariable] = std::to_string(options.library_gap);
    // The stack begins below the environment, whose size would otherwise favour one build for good.
    variables["OPBENCH_PADDING"] = std::string(std::random_device()() % 4096, '.');
  }
  if (options.openmp_threads > 0)
    variables["OMP_NUM_THREADS"] = std::to_string(options.openmp_threads);
  if (options.offers_protocol) variables["OPBENCH_SOCKET"] = std::to_string(kProtocolDescriptor);
  if (options.is_traced) variables["LD_BIND_NOW"] = "1";
  return variables;
}

Descriptor null_device() { return Descriptor(open("/dev/null", O_RDWR | O_CLOEXEC)); }

}  // namespace

Launch::Launch(const Executable& executable, const Options& options) try
    : Launch(executable, options, socket_pair()) {
} catch (const std::system_error& error) {
  throw ProgramFault(error.what());
}

// Every process gets the socket, since its closing tells us at once that the process has ended.
// Google Benchmark takes defaults from BENCHMARK_* variables, which must not alter a run.
Launch::Launch(const Executable& executable, const Options& options,
               std::pair<Descriptor, Descriptor> sockets)
    : executable_(executable),
      loader_(executable.file.libraries),
      socket_(std::move(sockets.first)),
      process_(words_of(executable, options.flags),
               {.descriptors = {{0, null_device().get()},
                                {1, options.keeps_output ? output_.get() : null_device().get()},
                                {2, errors_.get()},
                                {kProtocolDescriptor, Descriptor(std::move(sockets.second)).get()}},
                .without_variables = "BENCHMARK_",
                .own_group = true,
                .variables = variables_for(executable, options, loader_),
                .file = wrapper_of(executable.options).empty() ? executable.file.path : "",
                .dies_with_us = true,
                .is_traced = options.is_traced,
                .has_fixed_addresses = options.library_gap > 0}),
      start_seconds_(options.start_seconds) {}

Launch::~Launch() {
  if (!had_threads_) kill(-id(), SIGKILL);
  process_.wait();
}

void Launch::send_line(const std::string& line) const {
  const std::string text = line + '\n';
  // If the process is gone, receive_line() finds out how.
  ::send(socket_.get(), text.data(), text.size(), MSG_NOSIGNAL);
}

bool Launch::has_ended() const {
  siginfo_t info{};
  return waitid(P_PID, static_cast<id_t>(id()), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

// Waits are added up, since the clock runs on while a job is suspended.
void Launch::note_wait(double& waited_seconds, double seconds) const {
  check_interrupts();
  executable_.options.heartbeat();
  const double limit = std::max(executable_.options.timeout_seconds, start_seconds_);
  waited_seconds += seconds;
  if (waited_seconds >= limit)
    throw ProgramFault("it timed out after " + results::format_duration(limit));
}

std::optional<std::string> Launch::receive_line() {
  for (double waited = 0; received_.find('\n') == std::string::npos;) {
    if (pollfd ready{socket_.get(), POLLIN, 0}; poll(&ready, 1, kPollMilliseconds) <= 0) {
      if (has_ended()) return std::nullopt;
      note_wait(waited, kPollMilliseconds / 1e3);
      continue;
    }
    std::array<char, 4096> block{};
    const ssize_t count = recv(socket_.get(), block.data(), block.size(), 0);
    if (count <= 0) return std::nullopt;
    received_.append(block.data(), static_cast<std::size_t>(count));
  }
  std::string line = received_.substr(0, received_.find('\n'));
  received_.erase(0, line.size() + 1);
  return line;
}

int Launch::finish() {
  if (had_threads_) return process_.wait();
  while (receive_line()) {
  }
  for (double waited = 0; !has_ended();) {
    const double pause = std::clamp(waited, 2e-5, kPollMilliseconds / 1e3);
    std::this_thread::sleep_for(std::chrono::duration<double>(pause));
    note_wait(waited, pause);
  }
  had_threads_ = has_had_threads();
  kill(-id(), SIGKILL);
  const int status = process_.wait();
  // A scheduler signals every process of a job, and our turn may come last. The case is then not to
  // blame.
  if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGKILL))
    poll(nullptr, 0, 300);
  check_interrupts();
  return status;
}

void Launch::spread_new_threads() const {
  std::size_t known = 0;
  pollfd ended{socket_.get(), POLLIN, 0};
  for (int i = 0; i < kMillisecondsToStartThreads && poll(&ended, 1, 1) == 0; ++i) {
    const std::vector<pid_t> threads = threads_of(id());
    spread_threads(threads);
    if (std::exchange(known, threads.size()) == threads.size() && known > 1) return;
  }
}

std::string Launch::describe_end() {
  const int status = finish();
  const std::string last = split(trim(errors()), "\n").back();
  // Google Benchmark's warnings and its account of the machine say nothing of a failure.
  const bool is_routine = last.starts_with("***WARNING***") || last.starts_with("Load Average") ||
                          last.starts_with("-- LOG(0)");
  return "the process " + describe_status(status) +
         (last.empty() || is_routine ? "" : ": " + last.substr(0, 300));
}

// Threads that have ended show only in the process's CPU time. That is read first, so the first
// thread's time can only have grown since.
bool Launch::has_had_threads() const {
  if (had_threads_) return *had_threads_;
  if (threads_of(id()).size() > 1) return true;
  clockid_t clock = 0;
  timespec all{};
  if (clock_getcpuclockid(id(), &clock) == 0) clock_gettime(clock, &all);
  std::int64_t first_ns = 0;
  std::ifstream(fmt::format("/proc/{}/schedstat", id())) >> first_ns;
  return all.tv_sec * 1'000'000'000 + all.tv_nsec > first_ns;
}

std::vector<Dependency> Launch::loaded() const {
  const std::string problem = loader_.problem(executable_.is_interpreter);
  if (!problem.empty() && !executable_.is_static) throw ProgramFault(problem);
  return loader_.loaded();
}

std::string Launch::unarchived() const {
  for (const Dependency& library : loaded()) {
    if (!library.is_of_the_system() && can_be_archived(library) &&
        find_named(executable_.file.libraries, library.name) == nullptr)
      return library.path;
  }
  return "";
}

}  // namespace opbench::harness

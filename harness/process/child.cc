#include "harness/process/child.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "harness/process/census.h"
#include "harness/system/interrupt.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

constexpr int kPollMilliseconds = 100;
constexpr int kFarewellMilliseconds = 1000;
constexpr int kMillisecondsToStartThreads = 500;

// A static program has no loader to keep it from starting argv[0] again, so that must be itself.
Values words_of(const Executable& executable, const Values& flags) {
  const Probe* probe = executable.options.probe;
  Values words = probe == nullptr ? Values() : probe->wrapper();
  words.push_back(executable.is_static || !words.empty() ? executable.file.path
                                                         : executable.called);
  words.insert(words.end(), executable.arguments.begin(), executable.arguments.end());
  words.insert(words.end(), flags.begin(), flags.end());
  return words;
}

std::string starting_folder(const Executable& executable) {
  const results::Redirections& redirections = executable.file.redirections;
  const auto own = redirections.find(kWorkingDirectory);
  return own == redirections.end() || own->second.empty() ? executable.options.directory
                                                          : own->second;
}

Subprocess start(const Executable& executable, const Child::Options& options, const Loader& loader,
                 std::array<int, 2> streams, const Descriptor socket,
                 const Watcher::Listener* listener) {
  const Descriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  if (options.output == Child::Output::kErrors) streams[0] = nothing.get();
  if (options.output == Child::Output::kPassedOn) streams.fill(STDERR_FILENO);
  const Probe* probe = executable.options.probe;
  Subprocess::Options setting{
      .descriptors = options.descriptors,
      .without_variables = executable.without_variables,
      .folder = starting_folder(executable),
      .own_group = true,
      .variables = options.variables,
      .file = probe != nullptr && probe->uses_valgrind() ? "" : executable.file.path,
      .dies_with_us = true,
      .dumps_core = executable.options.dumps_core,
      .has_fixed_addresses = options.placement.library_gap > 0,
      .watcher = listener == nullptr ? -1 : listener->socket()};
  setting.descriptors.insert(
      {{0, nothing.get()}, {1, streams[0]}, {2, streams[1]}, {kSocketDescriptor, socket.get()}});
  setting.variables.insert(executable.variables.begin(), executable.variables.end());
  if (!setting.folder.empty()) setting.variables["PWD"] = setting.folder;
  if (options.is_audited)
    loader.add_variables(options.placement, executable.folders, setting.variables);
  if (probe != nullptr) probe->add_variables(setting.variables);
  if (const RegionTracer* tracer = executable.options.tracer)
    tracer->add_variables(setting.variables);
  return {words_of(executable, options.flags), setting};
}

}  // namespace

Child::Child(Executable executable, const Options& options) try
    : Child(std::move(executable), options, socket_pair()) {
} catch (const std::system_error& error) {
  throw Failure(error.what());
}

// Every process gets the socket, since its closing tells us at once that the process has ended.
Child::Child(Executable executable, const Options& options,
             std::pair<Descriptor, Descriptor> sockets)
    : executable_(std::move(executable)),
      loader_(executable_.file),
      listener_(executable_.options.watcher == nullptr
                    ? nullptr
                    : std::make_unique<Watcher::Listener>(*executable_.options.watcher)),
      socket_(std::move(sockets.first)),
      process_(start(executable_, options, loader_, {output_.get(), errors_.get()},
                     std::move(sockets.second), listener_.get())),
      start_seconds_(options.start_seconds),
      farewell_(options.farewell.empty() ? "" : options.farewell + '\n') {}

Child::~Child() {
  pin_.reset();
  if (!farewell_.empty() && !ending_) {
    kill(id(), SIGCONT);
    ::send(socket(), farewell_.data(), farewell_.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    pollfd answered{socket(), POLLIN, 0};
    poll(&answered, 1, kFarewellMilliseconds);
  }
  process_.kill_all();
}

void Child::note_started() {
  start_seconds_ = 0;
  if (listener_) listener_->note_started();
}

void Child::drop_old_output() const {
  output_.keep_last(kKeptOutputBytes);
  errors_.keep_last(kKeptErrorBytes);
}

void Child::send_line(const std::string& line) const {
  drop_old_output();
  const std::string text = line + '\n';
  // If the process is gone, receive_line() finds out how.
  ::send(socket_.get(), text.data(), text.size(), MSG_NOSIGNAL);
}

bool Child::has_ended() const {
  siginfo_t info{};
  return waitid(P_PID, static_cast<id_t>(id()), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

// Waits are added up, since the clock runs on while a job is suspended.
void Child::note_wait(double seconds) {
  check_interrupts();
  drop_old_output();
  executable_.options.heartbeat();
  const double limit = std::max(executable_.options.timeout_seconds, start_seconds_);
  waited_seconds_ += seconds;
  if (waited_seconds_ >= limit)
    throw Failure("it timed out after " + results::format_duration(limit));
}

bool Child::await(const std::function<bool()>& has_progressed) {
  waited_seconds_ = 0;
  for (pollfd ready{socket(), POLLIN, 0}; poll(&ready, 1, kPollMilliseconds) <= 0;) {
    if (has_ended()) return poll(&ready, 1, 0) > 0;
    if (has_progressed && has_progressed()) waited_seconds_ = -kPollMilliseconds / 1e3;
    note_wait(kPollMilliseconds / 1e3);
  }
  return true;
}

bool Child::ends_within(double ns) {
  pollfd ready{socket(), POLLIN, 0};
  const timespec time{0, static_cast<long>(ns)};
  if (ppoll(&ready, 1, &time, nullptr) > 0 || has_ended()) return true;
  note_wait(ns / 1e9);
  return false;
}

std::optional<std::string> Child::receive_line() {
  while (received_.find('\n') == std::string::npos) {
    if (received_.size() > kKeptErrorBytes) throw Failure("it sent a line of over a megabyte");
    std::array<char, 4096> block{};
    const ssize_t count = await() ? recv(socket(), block.data(), block.size(), 0) : 0;
    if (count <= 0) return std::nullopt;
    received_.append(block.data(), static_cast<std::size_t>(count));
  }
  std::string line = received_.substr(0, received_.find('\n'));
  received_.erase(0, line.size() + 1);
  return line;
}

double Child::await_end() {
  const Descriptor process(static_cast<int>(syscall(SYS_pidfd_open, id(), 0)));
  waited_seconds_ = 0;
  for (pollfd ended{process.get(), POLLIN, 0}; poll(&ended, 1, kPollMilliseconds) <= 0;)
    note_wait(kPollMilliseconds / 1e3);
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() -
                                                  process_.started())
      .count();
}

int Child::finish() {
  if (ending_) return process_.wait();
  resume();
  while (receive_line()) {
  }
  for (waited_seconds_ = 0; !has_ended();) {
    const double pause = std::clamp(waited_seconds_, 2e-5, kPollMilliseconds / 1e3);
    std::this_thread::sleep_for(std::chrono::duration<double>(pause));
    note_wait(pause);
  }
  ending_ = {times(), has_had_threads()};
  const int status = process_.kill_all();
  // A scheduler signals every process of a job, and our turn may come last. The case is then not to
  // blame.
  if (WIFSIGNALED(status) &&
      std::ranges::count(std::array{SIGHUP, SIGINT, SIGKILL, SIGTERM}, WTERMSIG(status)) > 0)
    poll(nullptr, 0, 300);
  check_interrupts();
  return status;
}

void Child::stop() {
  if (std::exchange(is_stopped_, true)) return;
  siginfo_t info{};
  kill(id(), SIGSTOP);
  waitid(P_PID, static_cast<id_t>(id()), &info, WSTOPPED | WEXITED | WNOWAIT);
}

void Child::resume(int cpu) {
  if (std::exchange(cpu_, cpu) != cpu) {
    pin_.reset();
    if (cpu != kAnyCpu) pin_.emplace(id(), cpu);
  }
  if (!std::exchange(is_stopped_, false)) return;
  kill(id(), SIGCONT);
  if (cpu == kAnyCpu) spread_threads(threads_of(id()));
}

void Child::spread_new_threads() const {
  std::size_t known = 0;
  pollfd ended{socket_.get(), POLLIN, 0};
  for (int i = 0; i < kMillisecondsToStartThreads && poll(&ended, 1, 1) == 0; ++i) {
    const std::vector<pid_t> threads = threads_of(id());
    spread_threads(threads);
    if (std::exchange(known, threads.size()) == threads.size() && known > 1) return;
  }
}

int Child::count_threads() {
  constexpr double kLookNs = 1e6;
  Census census(id());
  for (waited_seconds_ = 0; !ends_within(kLookNs);) census.look();
  return census.threads();
}

std::string Child::describe_end() {
  const int status = finish();
  const std::string all = trim(errors());
  const std::string last = trim(all.substr(all.rfind('\n') + 1));
  // Google Benchmark's warnings and its account of the machine say nothing of a failure.
  const bool is_routine = last.starts_with("***WARNING***") || last.starts_with("Load Average") ||
                          last.starts_with("-- LOG(0)");
  return "the process " + describe_status(status) +
         (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL ? ", as when memory runs out" : "") +
         (last.empty() || is_routine ? "" : ": " + last.substr(0, 300));
}

// Threads that have ended show only in the process's CPU time. That is read first, so the first
// thread's time can only have grown since.
bool Child::has_had_threads() const {
  if (ending_) return ending_->had_threads;
  if (threads_of(id()).size() > 1) return true;
  const double all_ns = process_cpu_ns(id());
  return all_ns > times().ran_ns;
}

void Child::check_own_libraries() const {
  const std::string problem = loader_.problem(executable_.may_be_wrapper);
  if (!problem.empty() && !executable_.is_static) throw Failure(problem);
}

std::vector<Dependency> Child::loaded() const {
  check_own_libraries();
  return loader_.loaded(starting_folder(executable_));
}

}  // namespace opbench::harness

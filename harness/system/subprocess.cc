#include "harness/system/subprocess.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>
#include <thread>

#include <fmt/format.h>

namespace opbench::harness {

Descriptor::Descriptor(int descriptor) : descriptor_(descriptor) {
  if (descriptor < 0) throw std::system_error(errno, std::generic_category());
}

Descriptor::~Descriptor() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::pair<Descriptor, Descriptor> socket_pair() {
  std::array ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Subprocess::Subprocess(const std::vector<std::string>& arguments, const Options& options)
    : own_group_(options.own_group) {
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  std::vector<char*> environment;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (options.without_variables.empty() ||
        !std::string_view(*variable).starts_with(options.without_variables)) {
      environment.push_back(*variable);
    }
  }
  environment.push_back(nullptr);

  // The copies have high numbers, so giving the child one descriptor cannot overwrite another.
  std::vector<Descriptor> copies;
  for (const auto& [theirs, ours] : options.descriptors)
    copies.emplace_back(fcntl(ours, F_DUPFD_CLOEXEC, 32));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (auto copy = copies.begin(); const auto& [theirs, ours] : options.descriptors) {
    posix_spawn_file_actions_adddup2(&actions, (copy++)->get(), theirs);
  }
  if (!options.folder.empty())
    posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (own_group_) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error =
      posix_spawnp(&id_, argv[0], &actions, &attributes, argv.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot start " + arguments[0]);
}

Subprocess::~Subprocess() {
  // A build tool passes SIGTERM on to the groups of its own jobs.
  if (!status_ && own_group_ && kill(-id_, SIGTERM) == 0) {
    wait_for(std::chrono::seconds(5));
    kill(-id_, SIGKILL);
  }
  if (!status_) kill(id_, SIGKILL);
  wait();
}

std::optional<int> Subprocess::wait_for(std::chrono::milliseconds time) {
  const auto deadline = std::chrono::steady_clock::now() + time;
  while (!status_ && std::chrono::steady_clock::now() < deadline) {
    if (int status = 0; waitpid(id_, &status, WNOHANG) > 0) {
      status_ = status;
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  }
  return status_;
}

int Subprocess::wait() {
  if (!status_) {
    int status = 0;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    status_ = status;
  }
  return *status_;
}

std::string describe_status(int status) {
  if (WIFEXITED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  const char* name = sigabbrev_np(WTERMSIG(status));
  return fmt::format("died of SIG{} ({})", name != nullptr ? name : "RT",
                     strsignal(WTERMSIG(status)));
}

Output capture(const std::vector<std::string>& arguments, bool with_errors) {
  const Descriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  const Descriptor memory(memfd_create("opbench-output", MFD_CLOEXEC));
  const int errors = with_errors ? memory.get() : nothing.get();
  const int status =
      Subprocess(arguments, {.descriptors = {{0, nothing.get()}, {1, memory.get()}, {2, errors}},
                             .own_group = true})
          .wait();
  std::string text(static_cast<std::size_t>(lseek(memory.get(), 0, SEEK_END)), '\0');
  if (pread(memory.get(), text.data(), text.size(), 0) < 0)
    throw std::system_error(errno, std::generic_category());
  if (text.ends_with('\n')) text.pop_back();
  return {status, text};
}

std::optional<std::string> output_of(const std::vector<std::string>& arguments) {
  try {
    const Output output = capture(arguments, false);
    return output.status == 0 ? std::optional(output.text) : std::nullopt;
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

}  // namespace opbench::harness

#include "harness/system/subprocess.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>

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

Subprocess::Subprocess(const std::vector<std::string>& arguments, const Options& options) {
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

  // Copies with high numbers, so that giving the child one descriptor cannot overwrite another.
  std::vector<Descriptor> copies;
  for (const auto& [theirs, ours] : options.descriptors)
    copies.emplace_back(fcntl(ours, F_DUPFD_CLOEXEC, 32));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (auto copy = copies.begin(); const auto& [theirs, ours] : options.descriptors) {
    posix_spawn_file_actions_adddup2(&actions, (copy++)->get(), theirs);
  }
  const int error = posix_spawnp(&id_, argv[0], &actions, nullptr, argv.data(), environment.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0)
    throw std::system_error(error, std::generic_category(), "cannot start " + arguments[0]);
}

Subprocess::~Subprocess() {
  if (!status_) kill(id_, SIGKILL);
  wait();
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

std::optional<std::string> output_of(const std::vector<std::string>& arguments) {
  try {
    const Descriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
    auto [ours, theirs] = socket_pair();
    Subprocess child(
        arguments,
        {{{0, nothing.get()}, {1, Descriptor(std::move(theirs)).get()}, {2, nothing.get()}}});
    std::string output;
    std::array<char, 4096> buffer{};
    for (ssize_t count = 0; (count = read(ours.get(), buffer.data(), buffer.size())) > 0;) {
      output.append(buffer.data(), static_cast<std::size_t>(count));
    }
    if (output.ends_with('\n')) output.pop_back();
    return child.wait() == 0 ? std::optional(output) : std::nullopt;
  } catch (const std::system_error&) {
    return std::nullopt;
  }
}

}  // namespace opbench::harness

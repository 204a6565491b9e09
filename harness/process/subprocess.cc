#include "harness/process/subprocess.h"

#include <fcntl.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>
#include <thread>

#include <fmt/format.h>

#include "harness/process/descendants.h"
#include "harness/process/memory_file.h"
#include "harness/process/watcher.h"

namespace opbench::harness {
namespace {

std::vector<std::string> environment_for(const Subprocess::Options& options) {
  std::vector<std::string> settings;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string setting = *variable;
    const std::string name = setting.substr(0, setting.find('='));
    if (std::ranges::count(options.without_variables, name) == 0 &&
        !options.variables.contains(name))
      settings.push_back(setting);
  }
  for (const auto& [name, value] : options.variables)
    settings.push_back(fmt::format("{}={}", name, value));
  return settings;
}

std::vector<char*> c_strings_of(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// This runs in the child, which still shares our memory, so it makes only system calls. It returns
// only if one of them fails.
void become(char** arguments, char** environment, const Subprocess::Options& options,
            const std::vector<Descriptor>& copies, rlim_t family) {
  if (options.watcher >= 0) submit_to_watcher(options.watcher);
  for (auto copy = copies.begin(); const auto& [theirs, ours] : options.descriptors) {
    if (dup2((copy++)->get(), theirs) < 0) return;
  }
  if (!options.folder.empty() && chdir(options.folder.c_str()) != 0) return;
  if (options.own_group) setpgid(0, 0);
  if (options.dies_with_us) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    join_family(family);
  }
  // Only this limit stops a dump that goes to a pipe.
  if (const rlimit least{1, 1}; !options.dumps_core) setrlimit(RLIMIT_CORE, &least);
  if (options.has_fixed_addresses) personality(ADDR_NO_RANDOMIZE);
  execvpe(options.file.empty() ? arguments[0] : options.file.c_str(), arguments, environment);
}

// posix_spawn() cannot set a personality or a death signal, and fork() would copy our page tables
// each time. NOLINTBEGIN(bugprone-unsafe-functions)
pid_t spawn(char** arguments, char** environment, const Subprocess::Options& options,
            const std::vector<Descriptor>& copies, rlim_t family) {
  volatile int error = 0;
  const pid_t id = vfork();
  if (id == 0) {
    become(arguments, environment, options, copies, family);
    error = errno;
    _exit(127);
  }
  if (id < 0) error = errno;
  if (error == 0) return id;
  if (id > 0) waitpid(id, nullptr, 0);
  throw std::system_error(error, std::generic_category(),
                          std::string("cannot start ") + arguments[0]);
}
// NOLINTEND(bugprone-unsafe-functions)

}  // namespace

Descriptor::Descriptor(int descriptor) : descriptor_(descriptor) {
  if (descriptor < 0) throw std::system_error(errno, std::generic_category());
}

Descriptor::~Descriptor() {
  if (descriptor_ >= 0) close(descriptor_);
}

Descriptor open_to_read(const std::string& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), file);
  return Descriptor(descriptor);
}

std::pair<Descriptor, Descriptor> socket_pair() {
  std::array ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

void prepend(Variables& variables, const std::string& name, const std::string& item) {
  const char* ours = std::getenv(name.c_str());
  std::string& list = variables.try_emplace(name, ours == nullptr ? "" : ours).first->second;
  list = list.empty() ? item : item + ':' + list;
}

Subprocess::Subprocess(const std::vector<std::string>& arguments, const Options& options)
    : own_group_(options.own_group), family_(options.dies_with_us ? new_family() : 0) {
  // The copies have high numbers, so giving the child one descriptor cannot overwrite another.
  std::vector<Descriptor> copies;
  for (const auto& [theirs, ours] : options.descriptors)
    copies.emplace_back(fcntl(ours, F_DUPFD_CLOEXEC, 32));
  const std::vector<std::string> environment = environment_for(options);
  started_ = std::chrono::steady_clock::now();
  id_ = spawn(c_strings_of(arguments).data(), c_strings_of(environment).data(), options, copies,
              family_);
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

int Subprocess::kill_all() {
  if (status_) return *status_;
  kill(-id_, SIGKILL);
  kill(id_, SIGKILL);
  wait();
  kill_family(family_, id_);
  return wait();
}

std::string describe_status(int status) {
  if (WIFEXITED(status)) return fmt::format("exited with status {}", WEXITSTATUS(status));
  const char* name = sigabbrev_np(WTERMSIG(status));
  return fmt::format("died of SIG{} ({})", name != nullptr ? name : "RT",
                     strsignal(WTERMSIG(status)));
}

Output capture(const std::vector<std::string>& arguments, bool with_errors) {
  const Descriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  const MemoryFile memory("opbench-output");
  const int errors = with_errors ? memory.get() : nothing.get();
  const int status =
      Subprocess(arguments, {.descriptors = {{0, nothing.get()}, {1, memory.get()}, {2, errors}},
                             .own_group = true})
          .wait();
  std::string text = memory.text();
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

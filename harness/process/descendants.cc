#include "harness/process/descendants.h"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <optional>
#include <random>
#include <set>

#include "harness/process/subprocess.h"

namespace opbench::harness {
namespace {

constexpr rlim_t kFamilies = rlim_t{1} << 26;

// A process may fork while the list is read, so that goes on until it holds nothing new.
void kill_marked(rlim_t first, rlim_t last) {
  std::set<pid_t> killed;
  for (std::size_t known = SIZE_MAX; std::exchange(known, killed.size()) != killed.size();) {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
      const pid_t id = std::atoi(entry.path().filename().c_str());
      rlimit mark{};
      if (id > 0 && prlimit(id, RLIMIT_LOCKS, nullptr, &mark) == 0 && mark.rlim_cur >= first &&
          mark.rlim_cur <= last && killed.insert(id).second)
        kill(id, SIGKILL);
    }
  }
}

// The reaper is a process in a session of its own, so that a signal to our group misses it.
class Reaper {
 public:
  Reaper() : Reaper(socket_pair()) {}
  Reaper(const Reaper&) = delete;
  Reaper& operator=(const Reaper&) = delete;
  ~Reaper() {
    lifeline_.reset();
    waitpid(id_, nullptr, 0);
  }

  rlim_t new_family() { return first_ + made_++ % kFamilies; }

 private:
  explicit Reaper(std::pair<Descriptor, Descriptor> sockets)
      : lifeline_(std::move(sockets.first)), id_(fork()) {
    if (id_ < 0) throw std::system_error(errno, std::generic_category(), "cannot fork");
    if (id_ > 0) return;
    setsid();
    // It must not keep a lock of ours, or the pipe that someone reads our output from.
    dup2(sockets.second.get(), 0);
    closefrom(1);
    for (char byte = 0; read(0, &byte, 1) < 0 && errno == EINTR;) {
    }
    kill_marked(first_, first_ + kFamilies - 1);
    _exit(0);
  }

  std::random_device random_;
  rlim_t first_ = kFamilies * std::uniform_int_distribution<rlim_t>(1, rlim_t{1} << 36)(random_);
  std::atomic<rlim_t> made_ = 0;
  std::optional<Descriptor> lifeline_;
  pid_t id_;
};

}  // namespace

rlim_t new_family() {
  static Reaper reaper;
  return reaper.new_family();
}

void join_family(rlim_t family) {
  rlimit mark{};
  getrlimit(RLIMIT_LOCKS, &mark);
  mark.rlim_cur = family;
  setrlimit(RLIMIT_LOCKS, &mark);
}

// Most founders start nothing, and then theirs is still the latest id that the kernel gave out.
void kill_family(rlim_t family, pid_t founder) {
  pid_t latest = 0;
  std::ifstream("/proc/sys/kernel/ns_last_pid") >> latest;
  if (latest != founder) kill_marked(family, family);
}

}  // namespace opbench::harness

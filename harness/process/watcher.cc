#include "harness/process/watcher.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/uio.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include <fmt/format.h>

#include "harness/process/redirections.h"
#include "results/store/folder.h"

namespace opbench::harness {
namespace {

// This says what a system call does to which of its arguments.
struct WatchedCall {
  enum class Kind { kOpens, kOpensByStruct, kWrites, kRuns };

  int number;
  Kind kind;
  std::size_t path;
  bool has_folder;  // The argument before the path is a folder's descriptor.
};

constexpr auto kWatchedCalls = std::to_array<WatchedCall>({
    {SYS_openat, WatchedCall::Kind::kOpens, 1, true},
    {SYS_openat2, WatchedCall::Kind::kOpensByStruct, 1, true},
    {SYS_execve, WatchedCall::Kind::kRuns, 0, false},
    {SYS_execveat, WatchedCall::Kind::kRuns, 1, true},
    {SYS_linkat, WatchedCall::Kind::kWrites, 3, true},
    {SYS_renameat, WatchedCall::Kind::kWrites, 3, true},
    {SYS_renameat2, WatchedCall::Kind::kWrites, 3, true},
    {SYS_unlinkat, WatchedCall::Kind::kWrites, 1, true},
#ifdef __x86_64__
    {SYS_unlink, WatchedCall::Kind::kWrites, 0, false},
    {SYS_open, WatchedCall::Kind::kOpens, 0, false},
    {SYS_creat, WatchedCall::Kind::kWrites, 0, false},
    {SYS_link, WatchedCall::Kind::kWrites, 1, false},
    {SYS_rename, WatchedCall::Kind::kWrites, 1, false},
#endif
});

#ifdef __x86_64__
constexpr std::uint32_t kAuditArchitecture = AUDIT_ARCH_X86_64;
#else
constexpr std::uint32_t kAuditArchitecture = AUDIT_ARCH_AARCH64;
#endif

// From Linux 5.19 on, this flag keeps a signal from failing a call that is being held.
constexpr unsigned long kWaitsUntilKilled = 1 << 5;

// This carries one byte, and a descriptor if there is one, over a socket.
struct Parcel {
  char byte = 0;
  iovec data{&byte, 1};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{nullptr, 0, &data, 1, control.data(), control.size(), 0};
};

int receive_descriptor(int socket) {
  Parcel parcel;
  int descriptor = -1;
  if (recvmsg(socket, &parcel.message, MSG_CMSG_CLOEXEC) <= 0) return descriptor;
  if (const cmsghdr* header = CMSG_FIRSTHDR(&parcel.message))
    std::memcpy(&descriptor, CMSG_DATA(header), sizeof descriptor);
  return descriptor;
}

// A read ends at the first page that is not mapped.
bool read_memory(const seccomp_notif& call, std::uint64_t address, void* buffer, std::size_t size) {
  const iovec ours{buffer, size};
  const iovec theirs{reinterpret_cast<void*>(address), size};  // NOLINT(performance-no-int-to-ptr)
  return process_vm_readv(static_cast<pid_t>(call.pid), &ours, 1, &theirs, 1, 0) > 0;
}

bool is_of_the_kernel(std::string_view path) {
  return path.starts_with("/proc/") || path.starts_with("/sys/") ||
         (path.starts_with("/dev/") && !path.starts_with("/dev/shm/"));
}

// The path is empty if the call is about no file.
std::pair<std::string, FileUse> describe_call(const seccomp_notif& call) {
  const WatchedCall& known = *std::ranges::find(kWatchedCalls, call.data.nr, &WatchedCall::number);
  const auto& arguments = call.data.args;
  PathBuffer text{};
  if (!read_memory(call, arguments[known.path], text.data(), PATH_MAX)) return {};
  FileUse use{.is_written = known.kind == WatchedCall::Kind::kWrites,
              .is_run = known.kind == WatchedCall::Kind::kRuns};
  if (!use.is_written && !use.is_run) {
    std::uint64_t flags = arguments[known.path + 1];
    if (known.kind == WatchedCall::Kind::kOpensByStruct)
      read_memory(call, flags, &flags, sizeof flags);
    if ((flags & (O_PATH | O_DIRECTORY)) != 0) return {};
    use.is_read = (flags & O_ACCMODE) != O_WRONLY && (flags & O_TRUNC) == 0;
    use.is_written = (flags & O_ACCMODE) != O_RDONLY || (flags & O_CREAT) != 0;
  }
  std::string path = text.data();
  if (path.empty() || is_of_the_kernel(path)) return {};
  if (!path.starts_with('/')) {
    const int folder = known.has_folder ? static_cast<int>(arguments[known.path - 1]) : AT_FDCWD;
    path = folder == AT_FDCWD ? fmt::format("/proc/{}/cwd/{}", call.pid, path)
                              : fmt::format("/proc/{}/fd/{}/{}", call.pid, folder, path);
  }
  path = watched_path(path);
  return {is_of_the_kernel(path) ? "" : path, use};
}

// Returns whether the path is one of the entries, or is archived with one that is a package.
bool is_part_of(const std::set<std::string>& entries, std::filesystem::path path) {
  for (bool is_folder = false; !entries.contains(path); is_folder = true) {
    if (!path.has_relative_path() || !results::belongs_to_package(path, is_folder)) return false;
    path = path.parent_path();
  }
  return true;
}

}  // namespace

void FileUse::add(const FileUse& other) {
  is_read = is_read || other.is_read;
  is_written = is_written || other.is_written;
  is_run = is_run || other.is_run;
  is_inherited = is_inherited || other.is_inherited;
  is_refused = is_refused || other.is_refused;
  is_late = is_late || other.is_late;
}

std::string watched_path(const std::string& path) {
  PathBuffer resolved{};
  return resolve_folders(AT_FDCWD, path.c_str(), resolved) ? resolved.data() : path;
}

std::string source_of(const std::filesystem::path& path) {
  const std::string name = path.filename();
  if (path.parent_path().filename() != "__pycache__" || name.find(".pyc") == std::string::npos)
    return path;
  return path.parent_path().parent_path() / (name.substr(0, name.find('.')) + ".py");
}

void submit_to_watcher(int socket) {
  constexpr auto kCalls = static_cast<std::uint8_t>(kWatchedCalls.size());
  std::array<sock_filter, kCalls + 5> steps{
      {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
       BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kAuditArchitecture, 0, kCalls + 1),
       BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))}};
  for (std::size_t i = 0; i < kCalls; ++i) {
    steps[3 + i] =
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<std::uint32_t>(kWatchedCalls[i].number),
                 static_cast<std::uint8_t>(kCalls - i), 0);
  }
  steps[kCalls + 3] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  steps[kCalls + 4] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);
  const sock_fprog filter{steps.size(), steps.data()};
  const auto install = [&](unsigned long flags) {
    return static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                                    SECCOMP_FILTER_FLAG_NEW_LISTENER | flags, &filter));
  };
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  int notifications = install(kWaitsUntilKilled);
  // A kernel that knows this flag, as Linux 5.7 does, can also let a held call go on.
  if (notifications < 0) notifications = install(SECCOMP_FILTER_FLAG_TSYNC_ESRCH);
  Parcel parcel;
  cmsghdr* header = CMSG_FIRSTHDR(&parcel.message);
  *header = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  std::memcpy(CMSG_DATA(header), &notifications, sizeof notifications);
  if (notifications < 0) parcel.message.msg_controllen = 0;
  sendmsg(socket, &parcel.message, MSG_NOSIGNAL);
}

// The process's first call is its exec(), which our own thread waits for. So another must answer.
Watcher::Listener::Listener(Watcher& watcher) : watcher_(watcher), thread_([this] { listen(); }) {
  const std::scoped_lock lock(watcher_.mutex_);
  watcher_.listeners_.insert(this);
}

Watcher::Listener::~Listener() {
  shutdown(socket(), SHUT_RDWR);
  thread_.join();
  watcher_.add(usage_);
  const std::scoped_lock lock(watcher_.mutex_);
  watcher_.listeners_.erase(this);
}

void Watcher::Listener::note_started() {
  const std::scoped_lock lock(watcher_.mutex_);
  has_started_ = true;
}

void Watcher::Listener::listen() {
  sigset_t signals{};
  sigfillset(&signals);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  const int received = receive_descriptor(sockets_.first.get());
  if (received < 0) {
    const std::scoped_lock lock(watcher_.mutex_);
    watcher_.is_forbidden_ = true;
    return;
  }
  const Descriptor notifications(received);
  std::array<pollfd, 2> events{{{received, POLLIN, 0}, {sockets_.first.get(), POLLIN, 0}}};
  for (std::uint32_t first = 0; events[1].revents == 0 && (events[0].revents & POLLHUP) == 0;) {
    seccomp_notif call{};
    if (poll(events.data(), events.size(), -1) <= 0 || (events[0].revents & POLLIN) == 0 ||
        ioctl(received, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0)
      continue;
    if (first == 0) first = call.pid;
    const auto [path, use] = describe_call(call);
    const bool is_descendant =
        access(fmt::format("/proc/{}/task/{}", first, call.pid).c_str(), F_OK) != 0;
    seccomp_notif_resp answer{call.id, 0, 0, SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    if (!path.empty() && !note(path, use, is_descendant)) answer = {call.id, 0, -EACCES, 0};
    ioctl(received, SECCOMP_IOCTL_NOTIF_SEND, &answer);
  }
}

bool Watcher::Listener::note(const std::string& path, FileUse use, bool is_descendant) {
  const std::scoped_lock lock(watcher_.mutex_);
  if (!is_descendant && is_part_of(watcher_.left_out_, source_of(path))) return true;
  const std::string original = unmirrored(path.c_str());
  std::error_code absent;
  use.is_refused = use.is_written && watcher_.protected_.contains(original) &&
                   (original == path || std::filesystem::is_symlink(path, absent));
  const bool is_inherited = (use.is_read || use.is_run) && access(path.c_str(), F_OK) == 0;
  usage_.try_emplace(path, FileUse{.is_inherited = is_inherited, .is_late = has_started_})
      .first->second.add(use);
  return !use.is_refused;
}

void Watcher::leave_out(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  left_out_.insert(watched_path(path));
}

void Watcher::protect(std::set<std::string> paths) {
  const std::scoped_lock lock(mutex_);
  protected_ = std::move(paths);
}

void Watcher::add(const FileUses& usage) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [path, use] : usage) ended_[path].add(use);
}

FileUses Watcher::take() {
  const std::scoped_lock lock(mutex_);
  for (const Listener* listener : listeners_) {
    for (const auto& [path, use] : listener->usage_) ended_[path].add(use);
  }
  return std::exchange(ended_, {});
}

bool Watcher::is_forbidden() {
  const std::scoped_lock lock(mutex_);
  return is_forbidden_;
}

}  // namespace opbench::harness

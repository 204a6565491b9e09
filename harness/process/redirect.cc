// This library is preloaded into a baseline and its descendants. It stands before each function of
// the C library that takes a path, and gives it the baseline's own version of the file. What slips
// past it, as a static program does, the watcher still sees.

#include <alloca.h>
#include <dlfcn.h>

#include <cstdarg>
#include <initializer_list>

#include "harness/process/redirections.h"

namespace {

using namespace opbench::harness;

RedirectionTable table;

// A program may clear its environment before it opens anything.
[[gnu::constructor]] void load_table() { table.load(); }

// Every function here takes and returns only integers and pointers, and at most six of them.
using Function = long (*)(long, long, long, long, long, long);
using Arguments = std::array<long, 6>;

// This says which argument is a path, and where the system looks for it.
struct Slot {
  enum Base { kHere, kFolderBefore, kSearchPath };

  std::size_t index;
  Base base = kHere;
};

const char* search(const char* name) {
  const char* folder = std::getenv("PATH");
  if (std::strchr(name, '/') != nullptr || folder == nullptr) return table.redirect(AT_FDCWD, name);
  for (PathBuffer path{};; ++folder) {
    const auto length = static_cast<int>(std::strcspn(folder, ":"));
    std::snprintf(path.data(), path.size(), "%.*s/%s", length > 0 ? length : 1,
                  length > 0 ? folder : ".", name);
    if (const char* other = table.redirect(AT_FDCWD, path.data()); other != path.data())
      return other;
    folder += length;
    if (syscall(SYS_faccessat, AT_FDCWD, path.data(), X_OK) == 0 || *folder == '\0') return name;
  }
}

long call(Function& next, const char* name, Arguments arguments,
          std::initializer_list<Slot> slots) {
  if (next == nullptr) next = reinterpret_cast<Function>(dlsym(RTLD_NEXT, name));
  for (const auto [index, base] : slots) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const auto* path = reinterpret_cast<const char*>(arguments[index]);
    const int folder =
        base == Slot::kFolderBefore ? static_cast<int>(arguments[index - 1]) : AT_FDCWD;
    arguments[index] = reinterpret_cast<long>(
        base == Slot::kSearchPath ? search(path) : table.redirect(folder, path));
  }
  const auto [a, b, c, d, e, f] = arguments;
  return next(a, b, c, d, e, f);
}

// execl() and its like list their arguments, and execle() its environment after them.
long exec_listed(const char* path, const char* first, va_list rest, bool has_environment) {
  va_list counted;
  va_copy(counted, rest);
  std::size_t count = 1;
  for (const char* word = first; word != nullptr; word = va_arg(counted, const char*)) ++count;
  char** environment = has_environment ? va_arg(counted, char**) : environ;
  va_end(counted);
  auto** words = static_cast<char**>(alloca(count * sizeof(char*)));
  words[0] = const_cast<char*>(first);
  for (std::size_t i = 1; i < count; ++i) words[i] = va_arg(rest, char*);
  return execvpe(path, words, environment);
}

// execvpe() would search for a bare name.
const char* here(const char* path, PathBuffer& buffer) {
  std::snprintf(buffer.data(), buffer.size(), "%s%s", std::strchr(path, '/') ? "" : "./", path);
  return buffer.data();
}

long status_of(int folder, const char* path, void* status, int flags) {
  return syscall(SYS_newfstatat, folder, table.redirect(folder, path), status, flags);
}

}  // namespace

#pragma GCC visibility push(default)

// A label gives each function its name, so that it need not match the system's declaration.
#define OPBENCH_DEFINE(name, ...)                                \
  extern "C" long redirected_##name(__VA_ARGS__) __asm__(#name); \
  long redirected_##name(__VA_ARGS__)

#define OPBENCH_REDIRECT(name, ...)                                      \
  OPBENCH_DEFINE(name, long a, long b, long c, long d, long e, long f) { \
    static Function next = nullptr;                                      \
    return call(next, #name, {a, b, c, d, e, f}, {__VA_ARGS__});         \
  }

#define OPBENCH_REDIRECT_LISTED(name, has_environment, is_searched)                             \
  OPBENCH_DEFINE(name, const char* path, const char* first, ...) {                              \
    va_list rest;                                                                               \
    va_start(rest, first);                                                                      \
    PathBuffer buffer{};                                                                        \
    const long result =                                                                         \
        exec_listed((is_searched) ? path : here(path, buffer), first, rest, (has_environment)); \
    va_end(rest);                                                                               \
    return result;                                                                              \
  }

// Programs that were built before glibc 2.33 call these, which dlsym() no longer finds.
#define OPBENCH_REDIRECT_OLD_STAT(bits)                                                          \
  OPBENCH_DEFINE(__xstat##bits, int, const char* path, void* status) {                           \
    return status_of(AT_FDCWD, path, status, 0);                                                 \
  }                                                                                              \
  OPBENCH_DEFINE(__lxstat##bits, int, const char* path, void* status) {                          \
    return status_of(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);                               \
  }                                                                                              \
  OPBENCH_DEFINE(__fxstatat##bits, int, int folder, const char* path, void* status, int flags) { \
    return status_of(folder, path, status, flags);                                               \
  }

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
OPBENCH_REDIRECT(access, {0})
OPBENCH_REDIRECT(chmod, {0})
OPBENCH_REDIRECT(creat, {0})
OPBENCH_REDIRECT(creat64, {0})
OPBENCH_REDIRECT(eaccess, {0})
OPBENCH_REDIRECT(execv, {0})
OPBENCH_REDIRECT(execve, {0})
OPBENCH_REDIRECT(fopen, {0})
OPBENCH_REDIRECT(fopen64, {0})
OPBENCH_REDIRECT(freopen, {0})
OPBENCH_REDIRECT(freopen64, {0})
OPBENCH_REDIRECT(lstat, {0})
OPBENCH_REDIRECT(lstat64, {0})
OPBENCH_REDIRECT(open, {0})
OPBENCH_REDIRECT(open64, {0})
OPBENCH_REDIRECT(__open_2, {0})
OPBENCH_REDIRECT(__open64_2, {0})
OPBENCH_REDIRECT(opendir, {0})
OPBENCH_REDIRECT(remove, {0})
OPBENCH_REDIRECT(stat, {0})
OPBENCH_REDIRECT(stat64, {0})
OPBENCH_REDIRECT(unlink, {0})
OPBENCH_REDIRECT(faccessat, {1, Slot::kFolderBefore})
OPBENCH_REDIRECT(fchmodat, {1, Slot::kFolderBefore})
OPBENCH_REDIRECT(fstatat, {1, Slot::kFolderBefore})
OPBENCH_REDIRECT(fstatat64, {1, Slot::kFolderBefore})
OPBENCH_REDIRECT(openat, {1, Slot::kFolderBefore})
OPBENCH_REDIRECT(openat64, {1, Slot::kFolderBefore})
OPBENCH_REDIRECT(__openat_2, {1, Slot::kFolderBefore})
OPBENCH_REDIRECT(__openat64_2, {1, Slot::kFolderBefore})
OPBENCH_REDIRECT(statx, {1, Slot::kFolderBefore})
OPBENCH_REDIRECT(unlinkat, {1, Slot::kFolderBefore})
OPBENCH_REDIRECT(link, {0}, {1})
OPBENCH_REDIRECT(rename, {0}, {1})
OPBENCH_REDIRECT(linkat, {1, Slot::kFolderBefore}, {3, Slot::kFolderBefore})
OPBENCH_REDIRECT(renameat, {1, Slot::kFolderBefore}, {3, Slot::kFolderBefore})
OPBENCH_REDIRECT(renameat2, {1, Slot::kFolderBefore}, {3, Slot::kFolderBefore})
OPBENCH_REDIRECT(execvp, {0, Slot::kSearchPath})
OPBENCH_REDIRECT(execvpe, {0, Slot::kSearchPath})
OPBENCH_REDIRECT(posix_spawn, {1})
OPBENCH_REDIRECT(posix_spawnp, {1, Slot::kSearchPath})
OPBENCH_REDIRECT_LISTED(execl, false, false)
OPBENCH_REDIRECT_LISTED(execle, true, false)
OPBENCH_REDIRECT_LISTED(execlp, false, true)
OPBENCH_REDIRECT_OLD_STAT()
OPBENCH_REDIRECT_OLD_STAT(64)
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

#pragma GCC visibility pop

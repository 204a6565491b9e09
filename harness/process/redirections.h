#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "harness/process/variables.h"

// opbench, the audit library and the redirect library must all know a file by the same path. The
// last stands in for open(), even after vfork(), so this code allocates nothing and opens files by
// system calls.
namespace opbench::harness {

using PathBuffer = std::array<char, PATH_MAX + 2>;

// A mirror's folder has this name, and six more characters.
inline constexpr const char* kMirrorName = "/opbench-mirror-";

// Returns the path that a path in a mirror stands for. Any other path is returned as it is.
inline const char* unmirrored(const char* path) {
  const char* name = std::strstr(path, kMirrorName);
  const char* rest = name == nullptr ? nullptr : std::strchr(name + 1, '/');
  return rest == nullptr ? path : rest;
}

// Makes a path absolute, and follows the links among those of its folders that exist.
inline bool resolve_folders(int folder, const char* path, PathBuffer& resolved) {
  std::size_t cut = std::strlen(path);
  if (cut == 0 || cut >= PATH_MAX) return false;
  long opened = -1;
  for (++cut; opened < 0;) {
    if (cut <= 1) return false;
    for (--cut; cut > 0 && path[cut - 1] != '/';) --cut;
    std::snprintf(resolved.data(), resolved.size(), "%.*s.", static_cast<int>(cut), path);
    opened = syscall(SYS_openat, folder, resolved.data(), O_PATH | O_CLOEXEC);
  }
  std::array<char, 40> link{};
  std::snprintf(link.data(), link.size(), "/proc/self/fd/%ld", opened);
  const ssize_t length = readlink(link.data(), resolved.data(), PATH_MAX);
  close(static_cast<int>(opened));
  if (length <= 0) return false;
  const std::size_t end = length == 1 ? 0 : static_cast<std::size_t>(length);
  const int added = std::snprintf(&resolved[end], PATH_MAX - end, "/%s", path + cut);
  return end + static_cast<std::size_t>(added) < PATH_MAX;
}

// Each entry of the table is a zero byte, a path, this byte, and the path to take instead. That is
// empty where a process only pays for the search, as its rival does.
inline constexpr char kRedirectionArrow = '\1';

class RedirectionTable {
 public:
  // Returns false if the process was given no table.
  bool load() {
    const char* file = size_ > 0 ? nullptr : std::getenv(kRedirectionsVariable);
    const auto opened = static_cast<int>(
        file == nullptr ? -1 : syscall(SYS_openat, AT_FDCWD, file, O_RDONLY | O_CLOEXEC));
    if (opened < 0) return size_ > 0;
    const auto size = static_cast<std::size_t>(lseek(opened, 0, SEEK_END));
    text_ = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, opened, 0);
    if (text_ != MAP_FAILED) size_ = size;
    close(opened);
    return size_ > 0;
  }

  // Returns the path to take instead, or else the path itself.
  const char* redirect(int folder, const char* path) {
    const int error = errno;
    const char* other = path != nullptr && load() ? look_up(folder, path) : nullptr;
    errno = error;
    return other == nullptr || *other == '\0' ? path : other;
  }

 private:
  // Returns what follows the text and an arrow in the table, or null.
  const char* after(char first, const char* text, PathBuffer& key) const {
    const std::size_t length = std::strlen(text);
    if (length >= PATH_MAX) return nullptr;
    std::memmove(&key[1], text, length);
    key[0] = first;
    key[length + 1] = kRedirectionArrow;
    const void* found = memmem(text_, size_, key.data(), length + 2);
    return found == nullptr ? nullptr : static_cast<const char*>(found) + length + 2;
  }

  // Most files are ruled out by their name, which costs no system call.
  const char* look_up(int folder, const char* path) const {
    PathBuffer key;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    const char* slash = std::strrchr(path, '/');
    if (after('/', slash == nullptr ? path : slash + 1, key) == nullptr) return nullptr;
    return resolve_folders(folder, path, key) ? after('\0', unmirrored(key.data()), key) : nullptr;
  }

  void* text_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace opbench::harness

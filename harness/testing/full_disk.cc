// When preloaded, this makes SQLite see a full disk: no file may grow past $FULL_DISK_BYTES.
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

extern "C" __attribute__((visibility("default"))) ssize_t write_at(
    int file, const void* data, size_t size, off_t offset) __asm__("pwrite64");

ssize_t write_at(int file, const void* data, size_t size, off_t offset) {
  const char* room = std::getenv("FULL_DISK_BYTES");
  if (room == nullptr || offset + static_cast<off_t>(size) <= std::strtol(room, nullptr, 10))
    return syscall(SYS_pwrite64, file, data, size, offset);
  errno = ENOSPC;
  return -1;
}

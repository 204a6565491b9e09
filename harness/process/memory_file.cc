#include "harness/process/memory_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>

#include <fmt/format.h>

namespace opbench::harness {

MemoryFile::MemoryFile(const std::string& name)
    : descriptor_(memfd_create(name.substr(0, 200).c_str(), MFD_CLOEXEC)) {}

std::size_t MemoryFile::size() const {
  struct stat status {};
  fstat(get(), &status);
  return static_cast<std::size_t>(status.st_size);
}

std::string MemoryFile::text(std::size_t most) const {
  const std::size_t end = size();
  std::string text(std::min(end, most), '\0');
  if (pread(get(), text.data(), text.size(), static_cast<off_t>(end - text.size())) < 0)
    throw std::system_error(errno, std::generic_category());
  return text;
}

void MemoryFile::keep_last(std::size_t most) const {
  if (const std::size_t end = size(); end > most)
    fallocate(get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(end - most));
}

std::shared_ptr<void> MemoryFile::map(std::size_t bytes) const {
  void* memory = ftruncate(get(), static_cast<off_t>(bytes)) != 0
                     ? MAP_FAILED
                     : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, get(), 0);
  if (memory == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "shared memory");
  return {memory, [bytes](void* mapped) { munmap(mapped, bytes); }};
}

std::string MemoryFile::path_of(const Descriptor& descriptor) {
  return fmt::format("/proc/{}/fd/{}", getpid(), descriptor.get());
}

}  // namespace opbench::harness

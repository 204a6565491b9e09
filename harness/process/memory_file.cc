#include "harness/process/memory_file.h"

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

std::string MemoryFile::text() const {
  std::string text(size(), '\0');
  if (pread(get(), text.data(), text.size(), 0) < 0)
    throw std::system_error(errno, std::generic_category());
  return text;
}

std::string MemoryFile::path_of(const Descriptor& descriptor) {
  return fmt::format("/proc/{}/fd/{}", getpid(), descriptor.get());
}

}  // namespace opbench::harness

#include "harness/process/copies.h"

#include <fcntl.h>
#include <unistd.h>

namespace opbench::harness {

namespace fs = std::filesystem;

void Copies::replace(std::string& path) {
  if (!files_.contains(path)) {
    MemoryFile copy("opbench-" + fs::path(path).filename().string());
    fs::copy_file(path, copy.path(), fs::copy_options::overwrite_existing);
    files_.emplace(path, std::move(copy));
  }
  path = files_.at(path).path();
}

BuildFile Copies::of(BuildFile file) {
  replace(file.path);
  for (Dependency& library : file.libraries) replace(library.path);
  return file;
}

BuildFile Copies::of_program(const BuildFile& file) {
  BuildFile copies = file;
  copies.path = mirrors_.emplace_back().copy(file.path, file.origin);
  for (Dependency& library : copies.libraries) replace(library.path);
  return copies;
}

void drop_cached_pages(const std::string& path) {
  if (access(path.c_str(), R_OK) != 0) return;
  const Descriptor file = open_to_read(path);
  fdatasync(file.get());
  posix_fadvise(file.get(), 0, 0, POSIX_FADV_DONTNEED);
}

}  // namespace opbench::harness

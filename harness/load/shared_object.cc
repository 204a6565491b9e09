#include "harness/load/shared_object.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

#include <cstring>
#include <fstream>
#include <random>
#include <set>

#include <fmt/format.h>

#include "results/error.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

using results::Dependency;
using results::InputError;

constexpr std::size_t kPage = 4096;

// Takes a random amount of memory and address space out of the way while it lives.
class Spacer {
 public:
  Spacer()
      : start_(mmap(nullptr, bytes_, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
    if (start_ != MAP_FAILED) std::memset(start_, 1, std::random_device()() % 256 * kPage);
  }
  Spacer(const Spacer&) = delete;
  Spacer& operator=(const Spacer&) = delete;
  ~Spacer() {
    if (start_ != MAP_FAILED) munmap(start_, bytes_);
  }

 private:
  std::size_t bytes_ = (1024 + std::random_device()() % 4096) * kPage;
  void* start_;
};

// The descriptor stays open: dlopen() would take another library under the same name for this one.
std::string copy_into_memory(const fs::path& file) {
  std::string copy =
      fmt::format("/proc/self/fd/{}", memfd_create(file.filename().c_str(), MFD_CLOEXEC));
  const std::ifstream original(file, std::ios::binary);
  if (!original || !(std::ofstream(copy, std::ios::binary) << original.rdbuf() << std::flush)) {
    throw InputError(fmt::format("cannot copy it into memory: {}", std::strerror(errno)));
  }
  return copy;
}

const link_map* map_of(void* handle) {
  link_map* map = nullptr;
  return handle != nullptr && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 ? map : nullptr;
}

std::vector<std::string> needed_by(const link_map& object) {
  ElfW(Addr) strings = 0;
  std::vector<ElfW(Xword)> offsets;
  for (const auto* entry = object.l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) strings = entry->d_un.d_ptr;
    if (entry->d_tag == DT_NEEDED) offsets.push_back(entry->d_un.d_val);
  }
  // The loader relocates the entry only where it may write to it.
  if (strings < object.l_addr) strings += object.l_addr;
  std::vector<std::string> names;
  for (const auto offset : offsets) {
    names.emplace_back(
        reinterpret_cast<const char*>(strings + offset));  // NOLINT(performance-no-int-to-ptr)
  }
  return names;
}

void add_dependencies(const link_map& object, std::set<const link_map*>& seen,
                      std::vector<Dependency>& found) {
  for (const std::string& name : needed_by(object)) {
    const link_map* needed = map_of(dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD));
    if (needed == nullptr || !seen.insert(needed).second) continue;
    add_dependencies(*needed, seen, found);
    found.push_back({fs::path(name).filename(), fs::absolute(needed->l_name)});
  }
}

}  // namespace

// Where code lies, in virtual and in physical memory, decides what it shares a cache set or a
// branch predictor's entry with, and can tilt a short kernel by 20%. A file keeps its pages, and a
// large one is always mapped at a multiple of 2 MiB, so every process would see the same tilt, and
// confirm it. A copy behind a spacer lands elsewhere each time.
void* open_shared_object(const LibraryFile& file) {
  // One that is gone will be named when the library asks for it.
  for (const std::string& needed : file.needs) dlopen(needed.c_str(), RTLD_LAZY | RTLD_LOCAL);
  const Spacer spacer;
  // RTLD_LOCAL keeps one build's symbols from the next; an absolute path keeps dlopen from
  // searching.
  const std::string path =
      file.copied ? copy_into_memory(file.path) : fs::absolute(file.path).string();
  if (void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) return handle;
  std::string reason = dlerror();
  throw InputError(reason.starts_with(path + ": ") ? reason.erase(0, path.size() + 2) : reason);
}

std::vector<Dependency> dependencies_of(void* handle) {
  const link_map* library = map_of(handle);
  std::set<const link_map*> seen{library};
  std::vector<Dependency> found;
  add_dependencies(*library, seen, found);
  for (const link_map* later = library->l_next; later != nullptr; later = later->l_next) {
    if (!seen.insert(later).second) continue;
    add_dependencies(*later, seen, found);
    found.push_back({fs::path(later->l_name).filename(), fs::absolute(later->l_name)});
  }
  return found;
}

std::string architecture_of(const fs::path& file) {
  ElfW(Ehdr) header{};
  std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header);
  if (header.e_machine == EM_X86_64) return "x86-64";
  return header.e_machine == EM_AARCH64 ? "aarch64"
                                        : fmt::format("ELF machine {}", header.e_machine);
}

}  // namespace opbench::harness

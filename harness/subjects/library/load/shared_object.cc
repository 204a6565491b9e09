#include "harness/subjects/library/load/shared_object.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

#include <cstring>
#include <fstream>
#include <random>
#include <set>

#include <fmt/format.h>

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kPage = 4096;

// A spacer occupies a random amount of memory and address space while it lives.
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

// The descriptor stays open. If its number were reused, dlopen() would confuse the two libraries.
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

// The virtual and physical addresses of code decide what shares its cache sets and branch predictor
// entries, which can bias a short kernel. A file keeps its pages, and a large one is always mapped
// at a multiple of 2 MiB. Every process would therefore see the same bias, and confirm it. A copy
// behind a spacer lands elsewhere each time.
void* open_shared_object(const BuildFile& file, bool copies) {
  const Spacer spacer;
  // RTLD_LOCAL keeps one build's symbols from the next. An absolute path stops dlopen()'s search.
  const std::string path = copies ? copy_into_memory(file.path) : fs::absolute(file.path).string();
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

}  // namespace opbench::harness

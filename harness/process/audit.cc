// The dynamic loader calls this library from inside a measured process; see rtld-audit(7). It makes
// the process load a build's own shared libraries, and logs all that is loaded. In descendants it
// only redirects. It is loaded at each start, so it uses nothing but the C library.

#include <fcntl.h>
#include <link.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "harness/process/redirections.h"

namespace {

using namespace opbench::harness;

const char* log_path = nullptr;
const char* libraries = "";
const char* folders = "";
RedirectionTable table;
bool has_begun = false;
// The loader holds its lock during every call, so these need none.
std::array<char, PATH_MAX> requested{};
std::array<char, PATH_MAX> answer{};

// The file is opened each time, since a program may close descriptors that it does not know.
void log_line(const char* name, const char* path) {
  if (log_path == nullptr) return;
  const int log = open(log_path, O_WRONLY | O_APPEND | O_CLOEXEC);
  std::array<char, 2 * PATH_MAX + 2> line{};
  const int length = std::snprintf(line.data(), line.size(), "%s\t%s\n", name, path);
  if (write(log, line.data(), static_cast<std::size_t>(length)) != length) std::abort();
  close(log);
}

long number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? 0 : std::atol(text);
}

// The process is free again before any code of its own can count its CPUs.
void move_to(long cpu) {
  cpu_set_t allowed{};
  cpu_set_t only{};
  if (cpu < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
  CPU_SET(static_cast<std::size_t>(cpu), &only);
  sched_setaffinity(0, sizeof only, &only);
  sched_setaffinity(0, sizeof allowed, &allowed);
}

}  // namespace

#pragma GCC visibility push(default)

unsigned la_version(unsigned version) {
  const bool redirects = table.load();
  version = version < LAV_CURRENT ? version : LAV_CURRENT;
  if (number_in(kParentVariable) != getppid()) return redirects ? version : 0;
  move_to(number_in(kCpuVariable) - 1);
  log_path = std::getenv(kLogVariable);
  libraries = std::getenv(kLibrariesVariable);
  folders = std::getenv(kFoldersVariable);
  if (readlink("/proc/self/exe", answer.data(), answer.size() - 1) > 0) log_line("", answer.data());
  syscall(SYS_brk, syscall(SYS_brk, 0) + number_in(kHeapVariable));
  // This gap moves all libraries that are loaded from here on. A limit on memory may shrink it.
  auto gap = static_cast<std::size_t>(number_in(kGapVariable));
  while (gap > 0 && mmap(nullptr, gap, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED)
    gap /= 16;
  // Unless this is set, Google Benchmark 1.9.3 and later start argv[0] again without address
  // randomisation. The addresses of this process are random already.
  personality(static_cast<unsigned>(personality(0xffffffff)) | ADDR_NO_RANDOMIZE);
  return version;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
char* la_objsearch(const char* name, uintptr_t* /*cookie*/, unsigned flag) {
  const char* slash = std::strrchr(name, '/');
  const auto redirect = [](const char* path) {
    return const_cast<char*>(table.redirect(AT_FDCWD, path));
  };
  if (flag != LA_SER_ORIG) return redirect(name);
  std::snprintf(requested.data(), requested.size(), "%s", slash == nullptr ? name : slash + 1);
  const std::size_t length = std::strlen(requested.data());
  for (const char* entry = libraries; *entry != '\0';) {
    const char* path = std::strchr(entry, '\n') + 1;
    const char* end = std::strchr(path, '\n');
    if (path == entry + length + 1 && std::strncmp(entry, requested.data(), length) == 0) {
      std::snprintf(answer.data(), answer.size(), "%.*s", static_cast<int>(end - path), path);
      return answer.data();
    }
    entry = end + 1;
  }
  for (const char* folder = folders; has_begun && slash == nullptr && *folder != '\0';) {
    const char* end = std::strchr(folder, '\n');
    std::snprintf(answer.data(), answer.size(), "%.*s/%s", static_cast<int>(end - folder), folder,
                  name);
    if (char* path = redirect(answer.data()); access(path, R_OK) == 0) return path;
    folder = end + 1;
  }
  return slash == nullptr ? const_cast<char*>(name) : redirect(name);
}

void la_preinit(uintptr_t* /*cookie*/) { has_begun = true; }

// Nothing asks for the program, the loader or the kernel's own library, so those are not logged.
unsigned la_objopen(link_map* object, Lmid_t /*space*/, uintptr_t* /*cookie*/) {
  if (requested[0] != '\0') log_line(requested.data(), object->l_name);
  requested[0] = '\0';
  return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#pragma GCC visibility pop

#include "harness/regions/preload/sites.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstring>
#include <mutex>

#include "harness/regions/preload/timer.h"

namespace opbench::harness::preload {
namespace {

const link_map* module_of(const void* address) {
  Dl_info info{};
  void* module = nullptr;
  const bool is_found = dladdr1(address, &info, &module, RTLD_DL_LINKMAP) != 0;
  return is_found ? static_cast<const link_map*>(module) : nullptr;
}

// The program itself has no name, and its handle would find this very library.
void* handle_of(const link_map* module) {
  if (module == nullptr || module->l_name[0] == '\0') return nullptr;
  return dlopen(module->l_name, RTLD_LAZY | RTLD_NOLOAD);
}

bool was_loaded_before(const link_map* first, const link_map* second) {
  while (first != nullptr && first != second) first = first->l_next;
  return first != nullptr;
}

// The loader prefers a runtime that all modules can see to a module's own. But it bound the module
// as it loaded it, and a runtime that came later had no part in that.
void* runtime_of(const void* code, const char* entry) {
  const link_map* module = module_of(code);
  void* handle = handle_of(module);
  const link_map* own = handle == nullptr ? nullptr : module_of(dlsym(handle, entry));
  const link_map* global = module_of(dlsym(RTLD_NEXT, entry));
  const bool takes_global =
      own == nullptr || was_loaded_before(global, module) || was_loaded_before(global, own);
  return handle_of(takes_global ? global : own);
}

// Returns the site's index in the table. An earlier process may have put it there.
int enter_in_table(const link_map& module, const void* body, const void* caller,
                   const char* location) {
  std::array<char, PATH_MAX> path{};
  std::snprintf(path.data(), path.size(), "%s", module.l_name);
  if (path[0] == '\0' && readlink("/proc/self/exe", path.data(), path.size() - 1) < 0) return -1;
  const auto offset_of = [&](const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) - module.l_addr;
  };
  // After a tail call, the address to return to is in another function.
  const std::uint64_t call = module_of(caller) == &module ? offset_of(caller) - 1 : 0;

  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  for (int index = 0; Site & site : table->sites) {
    if (index == static_cast<int>(table->site_count)) {
      site.module = path;
      site.body = offset_of(body);
      site.caller = call;
      std::snprintf(site.location.data(), site.location.size(), "%s", location);
      ++table->site_count;
    }
    if (site.body == offset_of(body) && std::strcmp(site.module.data(), path.data()) == 0)
      return index;
    ++index;
  }
  ++table->site_count;
  return -1;
}

}  // namespace

Runtime::Runtime(const void* code, const char* entry) : handle_(runtime_of(code, entry)) {}

void* Runtime::symbol(const char* name) const {
  void* address = handle_ == nullptr ? nullptr : dlsym(handle_, name);
  if (address != nullptr) return address;
  std::fprintf(stderr, "opbench found no OpenMP runtime with %s\n", name);
  std::abort();
}

bool Runtime::holds(const void* code) const {
  return module_of(code) == module_of(reinterpret_cast<const void*>(level));
}

LocalSite::LocalSite(const void* function, const void* caller, const char* entry,
                     const char* location)
    : runtime(module_of(function) != nullptr ? function : caller, entry) {
  const link_map* module = module_of(function);
  if (table != nullptr && module != nullptr && !runtime.holds(function))
    index = enter_in_table(*module, function, caller, location == nullptr ? "" : location);
}

}  // namespace opbench::harness::preload

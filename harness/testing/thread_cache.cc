// Like jemalloc, this shared library needs more static thread-local storage than glibc keeps spare.

#include <array>

extern "C" __attribute__((visibility("default"))) void* thread_cache() {
  [[gnu::tls_model("initial-exec")]] static thread_local std::array<char, 4096> cache;
  return &cache;
}

// These replace the C library's functions that allocate, and pass every call on.

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>

#include "harness/probe/preload/preload.h"

// Callgrind counts nothing within this function. What an allocator executes depends on all that was
// allocated before, so it would tell two equal builds apart.
extern "C" [[gnu::noinline, gnu::visibility("default")]] void opbench_probe_uncounted(
    void (*work)(const void*), const void* state) {
  work(state);
  asm volatile("");  // This keeps the call from becoming a jump.
}

namespace opbench::harness::preload {
namespace {

template <class Work>
void uncounted(const Work& work) {
  opbench_probe_uncounted([](const void* state) { (*static_cast<const Work*>(state))(); }, &work);
}

// The probe's own allocations do not count, nor do those that one function makes through another.
thread_local int depth = 0;
thread_local std::int64_t calls_seen = 0;

struct Nested {
  Nested() { ++depth; }
  Nested(const Nested&) = delete;
  Nested& operator=(const Nested&) = delete;
  ~Nested() { --depth; }
};

struct Ledger {
  std::mutex mutex;
  ProbeRecord::Heap heap = {};
  std::int64_t live_bytes = 0;
  std::map<void*, std::int64_t> blocks;
};

// It is never destroyed, since a program frees memory until its very end.
Ledger& ledger() {
  static Ledger& made = *new Ledger;
  return made;
}

bool counts() { return depth == 0 && is_in_interval && record->instrument == Instrument::kHeap; }

void note_release(void* block) {
  if (!counts()) return;
  const Nested nested;
  const std::scoped_lock lock(ledger().mutex);
  if (const auto entry = ledger().blocks.extract(block)) ledger().live_bytes -= entry.mapped();
}

template <class Release>
void released(void* block, const Release& release) {
  if (depth > 0 || !is_in_interval) return release();
  note_release(block);
  const Nested nested;
  uncounted(release);
}

template <class Allocate>
void* noted(std::size_t size, const Allocate& allocate) {
  ++calls_seen;
  if (depth > 0 || !is_in_interval) return allocate();
  const bool is_noted = counts();
  const Nested nested;
  void* block = nullptr;
  uncounted([&] { block = allocate(); });
  if (!is_noted || block == nullptr || block == MAP_FAILED) return block;
  Ledger& all = ledger();
  const std::scoped_lock lock(all.mutex);
  const auto bytes = static_cast<std::int64_t>(size);
  ++all.heap.allocations;
  all.heap.bytes += bytes;
  all.live_bytes += all.blocks[block] = bytes;
  all.heap.peak_bytes = std::max(all.heap.peak_bytes, all.live_bytes);
  return block;
}

}  // namespace

// A program may have its own malloc, or its own operator new, which then come before the probe's.
bool sees_allocations() {
  for (const auto& [allocate, release] : {std::pair("malloc", "free"), {"_Znwm", "_ZdlPv"}}) {
    const auto theirs = reinterpret_cast<void* (*)(std::size_t)>(dlsym(RTLD_DEFAULT, allocate));
    if (theirs == nullptr) continue;
    const auto give_back = reinterpret_cast<void (*)(void*)>(dlsym(RTLD_DEFAULT, release));
    const std::int64_t before = calls_seen;
    void* block = theirs(1);
    const bool was_seen = calls_seen > before;
    if (give_back != nullptr) give_back(block);
    if (!was_seen) return false;
  }
  return true;
}

ProbeRecord::Heap take_heap() {
  const Nested nested;
  const std::scoped_lock lock(ledger().mutex);
  ledger().blocks.clear();
  ledger().live_bytes = 0;
  return std::exchange(ledger().heap, {});
}

}  // namespace opbench::harness::preload

using opbench::harness::preload::next;
using opbench::harness::preload::note_release;
using opbench::harness::preload::noted;
using opbench::harness::preload::released;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

void* malloc(std::size_t size) noexcept {
  static void* (*known)(std::size_t) = nullptr;
  return noted(size, [&] { return next(known, "malloc")(size); });
}

void* calloc(std::size_t count, std::size_t size) noexcept {
  static void* (*known)(std::size_t, std::size_t) = nullptr;
  const auto real = next(known, "calloc");
  return real == nullptr ? nullptr : noted(count * size, [&] { return real(count, size); });
}

void* realloc(void* block, std::size_t size) noexcept {
  static void* (*known)(void*, std::size_t) = nullptr;
  note_release(block);
  return noted(size, [&] { return next(known, "realloc")(block, size); });
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  static void* (*known)(std::size_t, std::size_t) = nullptr;
  return noted(size, [&] { return next(known, "aligned_alloc")(alignment, size); });
}

void* memalign(std::size_t alignment, std::size_t size) noexcept {
  static void* (*known)(std::size_t, std::size_t) = nullptr;
  return noted(size, [&] { return next(known, "memalign")(alignment, size); });
}

int posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
  static int (*known)(void**, std::size_t, std::size_t) = nullptr;
  int failure = 0;
  noted(size, [&] {
    failure = next(known, "posix_memalign")(block, alignment, size);
    return failure == 0 ? *block : nullptr;
  });
  return failure;
}

void free(void* block) noexcept {
  static void (*known)(void*) = nullptr;
  const auto real = next(known, "free");
  if (real != nullptr) released(block, [&] { real(block); });
}

void* mmap(void* address, std::size_t size, int protection, int flags, int file,
           off_t offset) noexcept {
  static void* (*known)(void*, std::size_t, int, int, int, off_t) = nullptr;
  const auto map = [&] {
    return next(known, "mmap")(address, size, protection, flags, file, offset);
  };
  return (flags & MAP_ANONYMOUS) != 0 ? noted(size, map) : map();
}

void* mmap64(void* address, std::size_t size, int protection, int flags, int file,
             off64_t offset) noexcept {
  return mmap(address, size, protection, flags, file, offset);
}

int munmap(void* address, std::size_t size) noexcept {
  static int (*known)(void*, std::size_t) = nullptr;
  note_release(address);
  return next(known, "munmap")(address, size);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

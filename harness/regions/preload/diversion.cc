#include "harness/regions/preload/diversion.h"

#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include <cstdint>
#include <cstring>
#include <mutex>

namespace opbench::harness::preload {
namespace {

#ifdef __x86_64__
constexpr bool kKnowsInstructions = true;
#else
constexpr bool kKnowsInstructions = false;
#endif

constexpr char kCallOpcode = '\xe8';
constexpr int kCallBytes = 5;
// Only the body's arguments are set up before the call.
constexpr int kMostBytesBefore = 1024;
constexpr std::intptr_t kReach = 1 << 30;

std::intptr_t page_bytes() { return sysconf(_SC_PAGESIZE); }

char* page_of(char* address) {
  return address - reinterpret_cast<std::intptr_t>(address) % page_bytes();
}

// Returns a new page that a call from this place can reach, or null.
char* page_near(char* code) {
  for (std::intptr_t away = 1 << 20; away < kReach; away += 1 << 20) {
    for (char* wanted : {page_of(code) - away, page_of(code) + away}) {
      if (mmap(wanted, 1, PROT_READ | PROT_WRITE | PROT_EXEC,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == wanted)
        return wanted;
    }
  }
  return nullptr;
}

}  // namespace

// The opcode's byte may be part of another instruction. It then hardly points at a function's
// start.
DirectCall::DirectCall(const void* after) {
  char* const first = static_cast<char*>(const_cast<void*>(after));
  void* const function = _Unwind_FindEnclosingFunction(first);
  for (char* at = first; kKnowsInstructions && at < first + kMostBytesBefore; ++at) {
    if (function == nullptr || _Unwind_FindEnclosingFunction(at + kCallBytes) != function) return;
    if (*at != kCallOpcode) continue;
    std::int32_t distance = 0;
    std::memcpy(&distance, at + 1, sizeof distance);
    char* target = at + kCallBytes + distance;
    if (_Unwind_FindEnclosingFunction(target + 1) != target) continue;
    distance_ = at + 1;
    body_ = target;
    return;
  }
}

bool DirectCall::divert(const void* stand_in) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (is_diverted_ || body_ == nullptr) return is_diverted_;
  char* const begin = page_of(distance_);
  const auto bytes = static_cast<std::size_t>(distance_ + sizeof(std::int32_t) - begin);
  char* stub = page_near(distance_);
  if (stub == nullptr || mprotect(begin, bytes, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
    return false;
  // The stub is: mov rsi, body; mov r11, stand_in; jmp r11.
  constexpr char kStub[] =  // NOLINT(*-avoid-c-arrays)
      "\x48\xbe--body--\x49\xbbstand_in\x41\xff\xe3";
  std::memcpy(stub, kStub, sizeof kStub);
  std::memcpy(stub + 2, &body_, sizeof body_);
  std::memcpy(stub + 12, &stand_in, sizeof stand_in);
  const auto distance = static_cast<std::int32_t>(stub - (distance_ + sizeof(std::int32_t)));
  std::memcpy(distance_, &distance, sizeof distance);
  return is_diverted_ = true;
}

}  // namespace opbench::harness::preload

#include "harness/subjects/library/operands/eviction.h"

#include <cstdint>
#include <span>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace opbench::harness {
namespace {

constexpr std::int64_t kLineBytes = 64;

#ifdef __x86_64__
bool has_clflushopt() {
  unsigned features = 0;
  unsigned ignored = 0;
  return __get_cpuid_count(7, 0, &ignored, &features, &ignored, &ignored) != 0 &&
         (features & bit_CLFLUSHOPT) != 0;
}

// The older instruction waits for each line, and so takes many times as long.
void flush_line(const char* line) {
  static const bool kUnordered = has_clflushopt();
  if (kUnordered) {  // NOLINT(bugprone-branch-clone): it does not read assembly.
    asm volatile("clflushopt %0" : : "m"(*line));
  } else {
    asm volatile("clflush %0" : : "m"(*line));
  }
}

void wait_for_flushes() { asm volatile("mfence" ::: "memory"); }
#else
void flush_line(const char* line) { asm volatile("dc civac, %0" : : "r"(line)); }
void wait_for_flushes() { asm volatile("dsb ish" ::: "memory"); }
#endif

void flush(const void* data, std::int64_t bytes) {
  const auto* start = static_cast<const char*>(data);
  for (std::int64_t offset = 0; offset < bytes; offset += kLineBytes) flush_line(start + offset);
  if (bytes > 0) flush_line(start + bytes - 1);
}

void flush(const std::vector<void*>& memory, const std::vector<Operand>& operands,
           const std::vector<std::shared_ptr<Indices>>& patterns) {
  for (std::size_t k = 0; k < memory.size(); ++k) flush(memory[k], operands[k].bytes());
  for (const auto& pattern : patterns) {
    for (const auto* list : {&pattern->indices, &pattern->offsets})
      flush(list->data(), std::ssize(std::as_bytes(std::span(*list))));
  }
}

}  // namespace

void evict(const Tensors& tensors) {
  flush(tensors.inputs, tensors.layout.inputs, tensors.input_indices);
  flush(tensors.outputs, tensors.layout.outputs, tensors.output_indices);
  wait_for_flushes();
}

}  // namespace opbench::harness

#pragma once

#include <array>
#include <atomic>
#include <cstdint>

// The probe is a library that is preloaded into a process which is observed, and never into one
// that is timed. It watches intervals: stretches of nothing but calls of one case.
namespace opbench::harness {

inline constexpr const char* kRecordVariable = "OPBENCH_PROBE_RECORD";
inline constexpr const char* kProbeParentVariable = "OPBENCH_PROBE_PARENT";

// While a program is counted, each of its intervals seems to take this much CPU time, and the first
// two seem to take 70% of it. That fixes how many iterations Google Benchmark makes.
inline constexpr std::int64_t kSeemingSeconds = 100;

enum class Instrument {
  kHeap,       // It counts allocations.
  kSampler,    // It samples stacks, and reads the kernel's and the processor's counters.
  kCallgrind,  // It counts instructions and calls.
  kSimulator   // It does the same, and simulates the caches and the branch predictor.
};

// opbench and the probe share this memory.
struct ProbeRecord {
  using Path = std::array<char, 1024>;

  struct Heap {
    std::int64_t allocations;
    std::int64_t bytes;
    std::int64_t peak_bytes;
  };

  struct Frame {
    std::size_t file;  // It indexes `files`.
    std::uint64_t offset;
  };

  struct Stack {
    std::int32_t thread;  // It is negated if the thread was started within an interval.
    std::uint16_t depth;
    bool is_calling_thread;
    bool met_denormals;  // It did so since that thread's last sample.
    // The thread's Python frames lie here in `text`, as the interpreter prints them.
    std::uint32_t python_begin;
    std::uint32_t python_size;
    std::array<Frame, 48> frames;  // The innermost comes first.
  };

  struct Object {
    std::uint64_t bias;
    std::uint64_t begin;
    std::uint64_t end;
    Path path;
  };

  // These add up over the intervals, until opbench clears them.
  struct Totals {
    std::atomic<std::uint32_t> intervals;
    std::atomic<std::uint32_t> processes;
    std::atomic<std::uint32_t> text_size;
    bool has_partial_counts;  // The hardware counters stood still for a part of the time.
    std::atomic<std::uint32_t> stacks;
    std::atomic<std::int64_t> threads_started;
    std::int64_t cpu_ns;
    std::int64_t page_faults;
    std::array<std::int64_t, 4> hardware;  // They are in the order of kHardwareEvents.
  };

  Instrument instrument;
  std::size_t heap_offset;
  long period_ns;          // The sampler waits so long between two samples of a thread.
  bool follows_processes;  // A command and each of its descendants are one interval each.
  // If this is given, Google Benchmark's timer marks the intervals, once it has written to this
  // file.
  Path results;

  bool misses_allocations;  // The process has an allocator that the probe cannot see.
  Totals totals;
  std::uint32_t object_count;
  std::array<Heap, 1 << 16> heap;  // Each interval has an entry, and the list wraps around.
  std::array<Stack, 1 << 14> stacks;
  std::array<Object, 512> objects;  // Callgrind's addresses lie in these.
  std::atomic<std::uint32_t> file_count;
  std::array<Path, 1024> files;  // The first stands for code that lies in no file.
  std::array<char, 1 << 27> text;
};

inline constexpr std::array kHardwareEvents{"cycles", "instructions retired", "cache misses",
                                            "branch misses"};

}  // namespace opbench::harness

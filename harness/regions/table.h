#pragma once

#include <array>
#include <atomic>
#include <cstdint>

// opbench and the library that it preloads into an audited process share this memory. opbench reads
// and writes it only between turns. It outlives a crash, and serves one process after another.
namespace opbench::harness {

inline constexpr const char* kRegionTableVariable = "OPBENCH_REGIONS";

// A site is one parallel construct in the machine code.
struct Site {
  std::array<char, 4096> module;  // This file holds it.
  // These are offsets into the module: of the function that the team runs, and of one call.
  std::uint64_t body;
  std::uint64_t caller;
  std::array<char, 1024> location;  // Clang gives this as ";FILE;FUNCTION;LINE;COLUMN;;".
  std::atomic<bool> has_inner_regions;
  std::atomic<std::uint32_t> calls;  // It counts those of the current turn.
};

enum class Force : std::uint8_t { kNone, kNever, kAlways };

inline constexpr int kEverySite = -1;
inline constexpr std::size_t kLongestPeriod = 1 << 16;

// An order says which calls of which regions are forced.
struct RegionOrder {
  Force force = Force::kNone;
  int site = kEverySite;
  bool spares_serial = false;  // Calls for which the code chose one thread are left alone.
  // If this is given, the site's calls repeat after so many, and only the marked ones are forced.
  std::uint32_t period = 0;
  // A census also counts each team's threads, and logs nested calls. That distorts the times.
  bool is_census = false;
};

// This is one timed call of a region.
struct RegionCall {
  std::uint16_t site;
  std::uint16_t threads;   // Only a census counts them.
  std::uint32_t position;  // It is the site's count of calls before this one.
  bool chose_team;
  bool is_nested;  // It lies within another team, and OpenMP will not give it one of its own.
  float ns;
  double began_ns;
};

struct RegionTable {
  int parent;   // Only a child of this process is audited.
  int process;  // This is that child.

  double clock_ns;  // Reading the clock takes this long, which no logged time includes.
  RegionOrder order;
  std::array<bool, kLongestPeriod> marks;
  bool is_in_turn;

  // An unchanged Google Benchmark program says when it times by reading its CPU clock.
  struct Timer {
    bool is_followed;
    std::atomic<bool> is_off;
    std::uint32_t intervals;
    // A step is a timed call of an outermost region.
    std::int64_t steps;
    std::int64_t steps_before_interval;
    // Unless this is negative, the process pauses before it takes more steps than this. It then
    // writes a line to its socket, and waits for one.
    std::int64_t most_steps;
    double ns;
  } timer;

  std::uint32_t site_count;  // It exceeds the size of `sites` if some found no room.
  std::array<Site, 4096> sites;
  alignas(64) std::atomic<std::uint64_t> call_count;
  alignas(64) std::array<RegionCall, 1 << 21> calls;
};

}  // namespace opbench::harness

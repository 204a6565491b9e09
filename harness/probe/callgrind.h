#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <istream>
#include <map>
#include <string>

namespace opbench::harness {

// This is a place in an ELF file, as its symbol table and objdump give it.
struct Address {
  std::string file;
  std::uint64_t offset = 0;

  auto operator<=>(const Address&) const = default;
};

struct Costs {
  double instructions = 0;
  // Only the simulator gives these.
  double accesses = 0;
  double cache_misses = 0;  // These miss the first level.
  double mispredictions = 0;

  void add(const Costs& other, double weight = 1);
};

// This is what a stretch of a process executed. The probe, the allocator, opbench itself and the
// OpenMP runtime, whose waiting threads spin, are left out.
struct Execution {
  std::map<Address, Costs> costs;
  std::map<std::pair<Address, Address>, double> calls;  // The keys are the call and its target.

  Costs total() const;
};

// Adds one of Callgrind's dumps, which must be uncompressed and by instruction. Where it does not
// know the file, it gives a pointer, which `locate` resolves.
void add_dump(std::istream& dump, double weight,
              const std::function<Address(std::uint64_t)>& locate, Execution& execution);

bool is_openmp_runtime(const std::string& file);
// Returns whether the file is the probe, or the opbench that is running.
bool is_of_the_harness(const std::string& file);

}  // namespace opbench::harness

#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace opbench::harness {

// A reference is a field of code or data that holds an address.
struct Reference {
  enum class Kind { kJump, kAddress, kLoad };

  std::uint64_t at = 0;
  std::uint64_t size = 0;  // The field has this many bytes.
  std::uint64_t target = 0;
  Kind kind = Kind::kAddress;  // A call counts as a jump.
  std::uint64_t loaded_bytes = 0;
};

// Returns the references of position-independent code that lies at `address`, without the jumps
// that stay inside it. Throws std::runtime_error if this build has no decoder.
std::vector<Reference> find_references(std::span<const char> code, std::uint64_t address);

}  // namespace opbench::harness

// This file stands in for references.cc in a build without a decoder for the machine's
// instructions.

#include <stdexcept>

#include "harness/code/references.h"

namespace opbench::harness {

std::vector<Reference> find_references(std::span<const char> /*code*/, std::uint64_t /*address*/) {
  throw std::runtime_error(
      "comparing code takes x86-64, and an opbench that was built with Zydis 4");
}

}  // namespace opbench::harness

#pragma once

#include <cstdint>
#include <vector>

namespace opbench::results {

// A sketch sums a tensor up in a few numbers, by which tensors in two processes can be compared.
// The elements are cut into at most 256 blocks of one length. outputs.py makes the same of an
// array.
struct Sketch {
  std::int64_t elements = 0;
  double tolerance = 0;  // Another tensor agrees if it is within this share of this one's size.
  std::int64_t not_finite = 0;  // These elements count as 0 below.
  // Each element is added with a sign that follows from its index, so that its place counts too.
  std::vector<double> sums = {};
  std::vector<double> norms = {};

  std::int64_t block_length() const { return (elements + 255) / 256; }
  static double sign_at(std::uint64_t index) {
    return (index * index * 0x9e3779b97f4a7c15) >> 63 == 0 ? 1 : -1;
  }
};

// This is what one call took and gave.
struct CallSketch {
  std::vector<Sketch> inputs = {};
  std::vector<Sketch> outputs = {};
};

}  // namespace opbench::results

#pragma once

#include <cstdint>

namespace opbench::ops {

// A product sets, or adds to, the m by n matrix c. The factors are m by k and k by n. All three are
// dense and row-major, and a factor may be stored transposed.
struct Product {
  const void* a = nullptr;
  const void* b = nullptr;
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  bool transposes_a = false;
  bool transposes_b = false;
  void* c = nullptr;
  bool adds = false;

  // These return the distance between the stored rows of a factor.
  std::int64_t a_step() const { return transposes_a ? m : k; }
  std::int64_t b_step() const { return transposes_b ? k : n; }
};

}  // namespace opbench::ops

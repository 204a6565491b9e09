#pragma once

#include <vector>

// Both the library and the program of the tests of counting run these. FIXTURE_VERSION is 1 or 2.
namespace counted {

inline void keep(const void* pointer) { asm volatile("" : : "g"(pointer) : "memory"); }

// It holds one more block of 1000 bytes in version 2.
inline void allocate() {
  const std::vector<char> first(500);
  const std::vector<char> second(FIXTURE_VERSION == 1 ? 0 : 1000);
  keep(first.data());
  keep(second.data());
}

// It takes twenty times as many steps in version 2.
[[gnu::noinline]] inline void step() {
  for (int i = 0; i < (FIXTURE_VERSION == 1 ? 1000 : 20000); ++i) keep(nullptr);
}

// Version 2 is compiled without vectors.
[[gnu::noinline]] inline void add_bytes(const unsigned char* x, unsigned char* y, int n) {
  for (int i = 0; i < n; ++i) y[i] = static_cast<unsigned char>(x[i] + 3);
}

}  // namespace counted

#pragma once

#include <span>

// Each kernel reads kLength floats and writes as many. Some take them as a square.
inline constexpr int kSide = 256;
inline constexpr int kLength = kSide * kSide;

struct NamedKernel {
  const char* name;
  void (*run)(const float* x, float* y, int n);
};

std::span<const NamedKernel> all_kernels();

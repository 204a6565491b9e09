// With CHANGED, most of these kernels get a change that a reviewer could well let through. The
// first three stay as they are, and are slowed by flags.

#include "ci/benchmarks/explain/kernels.h"

#include <xmmintrin.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#if CHANGED
#define RESTRICT
#define INLINE [[gnu::noinline]]
#else
#define RESTRICT __restrict
#define INLINE inline
#endif

namespace {

constexpr bool kIsChanged = CHANGED != 0;

void scale(const float* x, float* y, int n) {
  for (int i = 0; i < n; ++i) y[i] = 2 * x[i] + 1;
}

void poly(const float* x, float* y, int n) {
  for (int i = 0; i < n; ++i) y[i] = ((((x[i] + 1) * x[i] + 2) * x[i] + 3) * x[i] + 4) * x[i] + 5;
}

void clamp(const float* x, float* y, int n) {
  std::transform(x, x + n, y, [](float v) { return std::clamp(v * v * v + v, -0.5F, 0.5F); });
}

void lost_restrict(const float* RESTRICT x, float* RESTRICT y, int n) {
  for (int i = 0; i + 16 < n; ++i) {
    y[i] = 0;
    for (int k = 0; k < 16; ++k) y[i] += x[i + k] * x[k];
  }
}

INLINE float leaky(float v) { return 0.55F * v + 0.45F * std::abs(v); }

void noinline(const float* x, float* y, int n) {
  for (int i = 0; i < n; ++i) y[i] = leaky(x[i]);
}

void temporary(const float* x, float* y, int n) {
  constexpr int kRow = 32;
  for (int row = 0; row < n; row += kRow) {
    std::conditional_t<kIsChanged, std::vector<float>, std::array<float, kRow>> squares{};
    [](auto& all) {
      if constexpr (requires { all.resize(kRow); }) all.resize(kRow);
    }(squares);
    std::transform(x + row, x + row + kRow, squares.begin(), [](float v) { return v * v; });
    std::reverse_copy(squares.begin(), squares.end(), y + row);
  }
}

void copied(const float* x, float* y, int n) {
  const std::vector<float> own(x, x + (kIsChanged ? n : 0));
  scale(kIsChanged ? own.data() : x, y, n);
}

void promoted(const float* x, float* y, int n) {
  using Constant = std::conditional_t<kIsChanged, double, float>;
  for (int i = 0; i < n; ++i)
    y[i] = static_cast<float>((Constant(0.3) * x[i] + Constant(0.7)) * x[i] + Constant(0.1));
}

void swapped(const float* x, float* y, int n) {
  const int side = n / kSide;
  for (int outer = 0; outer < side; ++outer) {
    for (int inner = 0; inner < side; ++inner) {
      const int i = kIsChanged ? inner * side + outer : outer * side + inner;
      y[i] = 2 * x[i];
    }
  }
}

void threshold(const float* x, float* y, int n) {
  const int count = n / 128;
#pragma omp parallel for if (count > (kIsChanged ? 256 : 32768))
  for (int i = 0; i < count; ++i) y[i] = 2 * x[i];
}

void serial(const float* x, float* y, int n) {
#pragma omp parallel for if (n > (kIsChanged ? 1 << 20 : 1 << 12))
  for (int i = 0; i < n; ++i) y[i] = std::sin(x[i]);
}

void denormals(const float* x, float* y, int n) {
  constexpr unsigned kFlush = 0x8040;
  const unsigned before = _mm_getcsr();
  _mm_setcsr(kIsChanged ? before : before | kFlush);
  float echo = 1e-39F * x[0];
  for (int i = 0; i < n / 16; ++i) y[i] = echo = (echo + 1e-39F) * 0.9F;
  _mm_setcsr(kIsChanged ? _mm_getcsr() : before);
}

void division(const float* x, float* y, int n) {
  for (int i = 0; i < n / 16; ++i) {
    const float v = x[i];
    y[i] = kIsChanged ? ((v / 3 + 1) / 5 + v) / 7 : ((v * (1.0F / 3) + 1) * 0.2F + v) * (1.0F / 7);
  }
}

void checked(const float* x, float* y, int n) {
  if (kIsChanged && std::any_of(x, x + n, [](float v) { return std::isnan(v); })) return;
  poly(x, y, n);
}

void libm(const float* x, float* y, int n) {
  for (int i = 0; i < n / 8; ++i) y[i] = kIsChanged ? std::pow(2.7182818F, x[i]) : std::exp(x[i]);
}

// The same instructions wait for each other, which none of the evidence shows.
void chained(const float* x, float* y, int n) {
  std::array<float, 4> sums{};
  for (int i = 0; i < n; i += 4) {
    for (std::size_t k = 0; k < sums.size(); ++k)
      asm("vaddss %1, %0, %0" : "+x"(sums[kIsChanged ? 0 : k]) : "m"((x + i)[k]));
  }
  y[0] = sums[0] + sums[1] + sums[2] + sums[3];
}

}  // namespace

std::span<const NamedKernel> all_kernels() {
  static constexpr auto kKernels = std::to_array<NamedKernel>({{"scale", scale},
                                                               {"poly", poly},
                                                               {"clamp", clamp},
                                                               {"lost_restrict", lost_restrict},
                                                               {"noinline", noinline},
                                                               {"temporary", temporary},
                                                               {"copied", copied},
                                                               {"promoted", promoted},
                                                               {"swapped", swapped},
                                                               {"threshold", threshold},
                                                               {"serial", serial},
                                                               {"denormals", denormals},
                                                               {"division", division},
                                                               {"checked", checked},
                                                               {"libm", libm},
                                                               {"chained", chained}});
  return kKernels;
}

// This file builds two versions of a test library whose kernels have dimensions. FIXTURE_VERSION is
// 1 or 2.

#include <cmath>

#include <opbench/library.h>

namespace {

using opbench::Args;
using opbench::Element;

constexpr bool kSecond = FIXTURE_VERSION == 2;

// It is never inlined, so that both builds have the same machine code for it.
__attribute__((noinline)) void copy_once(float* y, const float* x, std::int64_t stride,
                                         std::int64_t n) {
  for (std::int64_t i = 0; i < n; ++i) y[i] = x[i * stride];
  asm volatile("" ::: "memory");
}

void copy(const Args& a, bool slowly) {
  for (int pass = 0; pass < (slowly ? 10 : 1); ++pass)
    copy_once(a.output<float>(0), a.input<float>(0), a.stride(0, 0), a["n"]);
}

opbench::KernelBuilder copier(opbench::Library& lib, const char* name) {
  return lib.kernel(name)
      .dims({{"n", {4096}}})
      .input<float>("n")
      .output<float>("n")
      .reference([](const Element& e) { return e.input(0); }, {.max_ulp = 0.5});
}

// The second build leaves out the last term.
void sum_rows(const Args& a) {
  for (std::int64_t row = 0; row < a["rows"]; ++row) {
    float sum = 0;
    for (std::int64_t j = 0; j < a["k"] - (kSecond ? 1 : 0); ++j)
      sum += a.input<float>(0)[row * a["k"] + j];
    a.output<float>(0)[row] = sum;
  }
}

}  // namespace

OPBENCH_LIBRARY(lib) {
  copier(lib, "fears_denormals").run([](const Args& a) {
    copy(a, kSecond && std::fpclassify(*a.input<float>(0)) == FP_SUBNORMAL);
  });
  copier(lib, "fears_strides").strided().run([](const Args& a) {
    copy(a, kSecond && a.stride(0, 0) != 1);
  });
  // Its team just does less work, so the cores play no part.
  copier(lib, "pooled").pool().run([](const Args& a) { copy(a, a.threads(kSecond ? 1 : 2) == 1); });
  copier(lib, "mistyped").run([](const Args& a) { a.output<double>(0); });

  lib.kernel("sum_rows")
      .dims({{"rows", {3}}, {"k", {8, 500}}})
      .input<float>("rows", "k")
      .output<float>("rows")
      .flops([](const opbench::Sizes& d) { return d["rows"] * d["k"]; })
      .reference([](const Element& e) {
        opbench::Sum sum;
        for (std::int64_t j = 0; j < e["k"]; ++j) sum += e.input(0, e.index(), j);
        return sum;
      })
      .run(sum_rows);
}

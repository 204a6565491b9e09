// This example is an operator library whose kernels have their own shapes, dtypes and threads.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <thread>
#include <vector>

#include <opbench/library.h>

// These four functions stand for code that you already have. They know nothing of opbench.
namespace mine {

using Size = std::int64_t;

void gemm(float* c, const float* a, const float* b, Size m, Size n, Size k) {
  std::fill_n(c, m * n, 0.0F);
  for (Size i = 0; i < m; ++i) {
    for (Size p = 0; p < k; ++p) {
#pragma omp simd
      for (Size j = 0; j < n; ++j) c[i * n + j] += a[i * k + p] * b[p * n + j];
    }
  }
}

void softmax(float* y, const float* x, Size rows, Size n) {
  for (Size row = 0; row < rows; ++row, x += n, y += n) {
    const float top = *std::max_element(x, x + n);
    float total = 0;
    for (Size j = 0; j < n; ++j) total += y[j] = std::exp(x[j] - top);
    for (Size j = 0; j < n; ++j) y[j] /= total;
  }
}

void quantize(std::int8_t* q, const float* x, Size stride, float scale, Size n) {
  for (Size i = 0; i < n; ++i)
    q[i] = static_cast<std::int8_t>(std::rint(std::clamp(x[i * stride] / scale, -127.0F, 127.0F)));
}

void threaded_softmax(float* y, const float* x, Size rows, Size n, int threads) {
  const auto part = [&](Size k) {
    const Size first = rows * k / threads;
    softmax(y + first * n, x + first * n, rows * (k + 1) / threads - first, n);
  };
  std::vector<std::jthread> others;
  for (int k = 1; k < threads; ++k) others.emplace_back(part, k);
  part(0);
}

}  // namespace mine

using opbench::Args;
using opbench::Element;
using opbench::Sizes;
using opbench::Sum;

// clang-format off
OPBENCH_LIBRARY(lib) {
  lib.kernel("matmul").dims({{"m", {64, 256}}, {"n", {64, 256}}, {"k", {128}}})
      .input<float>("m", "k").input<float>("k", "n").output<float>("m", "n")
      .flops([](const Sizes& d) { return 2 * d["m"] * d["n"] * d["k"]; })
      .reference([](const Element& e) {
        Sum sum;
        for (int p = 0; p < e["k"]; ++p) sum += e.input(0, e.index(0), p) * e.input(1, p, e.index(1));
        return sum;
      })
      .run([](const Args& a) {
        mine::gemm(a.output<float>(0), a.input<float>(0), a.input<float>(1), a["m"], a["n"], a["k"]);
      });

  lib.kernel("softmax").dims({{"rows", {64}}, {"n", {128, 1024}}})
      .input<float>("rows", "n").output<float>("rows", "n")
      .reference([](const Element& e) {
        Sum total;
        for (int j = 0; j < e["n"]; ++j) total += std::exp(e.input(0, e.index(0), j));
        return std::exp(e.input(0)) / total;
      }, {.max_ulp = 16})
      .run([](const Args& a) {
        mine::softmax(a.output<float>(0), a.input<float>(0), a["rows"], a["n"]);
      });

  lib.kernel("quantize").dims({{"n", {1024, 65536}}}).strided()
      .input<float>("n").input<float>(1).range(0.04, 0.08).output<std::int8_t>("n")
      .reference([](const Element& e) {
        const float steps = static_cast<float>(e.input(0)) / static_cast<float>(e.input(1, 0));
        return std::clamp(std::rint(steps), -127.0F, 127.0F);
      })
      .run([](const Args& a) {
        mine::quantize(a.output<std::int8_t>(0), a.input<float>(0), a.stride(0, 0), *a.input<float>(1), a["n"]);
      });

  // This kernel starts its own threads. It wants one for every 16384 elements, which opbench judges.
  lib.kernel("threaded_softmax").dims({{"rows", {4, 256}}, {"n", {1024}}}).pool()
      .input<float>("rows", "n").output<float>("rows", "n")
      .run([](const Args& a) {
        const int threads = a.threads(a["rows"] * a["n"] / 16384);
        mine::threaded_softmax(a.output<float>(0), a.input<float>(0), a["rows"], a["n"], threads);
      });
}

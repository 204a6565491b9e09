// These kernels have known slowdowns, for `opbench doctor` and the gate's benchmark. This file is
// built twice. In the slower build "poly+5" goes over 5% of its elements a second time, and
// "poly+0" does the same work at other addresses.

#include <omp.h>

#include <cmath>
#include <string>

#include <opbench/library.h>

namespace {

using Loop = void (*)(const float* a, const float* b, float* y, std::int64_t count);

// This kernel is bound by the caches or by memory.
void triad(const float* a, const float* b, float* y, std::int64_t count) {
#pragma omp simd
  for (std::int64_t i = 0; i < count; ++i) y[i] = a[i] + 3 * b[i];
}

// This kernel is bound by the vector units.
void poly(const float* a, const float* /*b*/, float* y, std::int64_t count) {
#pragma omp simd
  for (std::int64_t i = 0; i < count; ++i) {
    const float x = a[i];
    y[i] = ((((((x * 0.1F + 0.2F) * x + 0.3F) * x + 0.4F) * x + 0.5F) * x + 0.6F) * x + 0.7F) * x;
  }
}

// This kernel is bound by the divider.
void divide(const float* a, const float* b, float* y, std::int64_t count) {
#pragma omp simd
  for (std::int64_t i = 0; i < count; ++i) y[i] = a[i] / std::sqrt(b[i]);
}

// This kernel is bound by latency.
void recurrence(const float* a, const float* /*b*/, float* y, std::int64_t count) {
  float state = 0;
  for (std::int64_t i = 0; i < count; ++i) y[i] = state = 0.5F * state + a[i];
}

// This kernel is bound by calls and branches.
void libm(const float* a, const float* /*b*/, float* y, std::int64_t count) {
  for (std::int64_t i = 0; i < count; ++i) y[i] = std::exp(a[i]);
}

void work(Loop loop, int percent, const opbench::Call<float>& call, int part, int parts) {
  const std::int64_t begin = call.size() * part / parts;
  const std::int64_t count = call.size() * (part + 1) / parts - begin;
  const auto over = [&](std::int64_t elements) {
    loop(call.input(0) + begin, call.input(1) + begin, call.output(0) + begin, elements);
  };
  over(count);
  if (percent > 0) over(count * percent / 100);
}

}  // namespace

OPBENCH_LIBRARY(lib) {
  const auto add = [&](const std::string& name, Loop loop) {
    for (const int step : {0, 1, 2, 3, 5, 10, 20, 50}) {
      lib.kernel<float>(
          name + '+' + std::to_string(step), {.inputs = 2, .parallel = true, .range = {0.5, 2}},
          [loop, percent = CONTROL_IS_SLOWER * step](const opbench::Call<float>& call) {
            if (!call.parallel(call.size() > 32768)) return work(loop, percent, call, 0, 1);
#pragma omp parallel
            work(loop, percent, call, omp_get_thread_num(), omp_get_num_threads());
          });
    }
  };
  add("triad", triad);
  add("poly", poly);
  add("divide", divide);
  add("recurrence", recurrence);
  add("libm", libm);
}

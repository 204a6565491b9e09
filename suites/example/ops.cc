// This example is an operator library with one kernel of each kind.

#include <algorithm>
#include <cmath>
#include <vector>

#include <opbench/library.h>

namespace {

using opbench::Call;
using opbench::Element;

void scale(float* y, const float* x, std::int64_t size, bool parallel) {
#pragma omp parallel for simd if (parallel : parallel)
  for (std::int64_t i = 0; i < size; ++i) y[i] = 2 * x[i];
}

}  // namespace

OPBENCH_LIBRARY(lib) {
  // For a scalar function, opbench supplies the vector loop, the three modes and the tuner.
  lib.elementwise<float, double>(
      "cube", [](auto x) { return x * x * x; },
      {.reference = {[](const Element& e) { return std::pow(e.input(0), 3); }}});

  // This kernel has its own loop and its own threshold, which opbench judges.
  lib.kernel<float>("scale", {.parallel = true}, [](const Call<float>& call) {
    scale(call.output(0), call.input(0), call.size(), call.parallel(call.size() > 32768));
  });

  // This kernel has two inputs, each with its own range, and two outputs.
  const auto cartesian = [](const Element& e) {
    return e.input(0) * (e.output() == 0 ? std::cos(e.input(1)) : std::sin(e.input(1)));
  };
  lib.kernel<float>(
      "polar",
      {.inputs = 2, .outputs = 2, .ranges = {{0, 100}, {-3.14, 3.14}}, .reference = {cartesian}},
      [](const Call<float>& call) {
        const float* radius = call.input(0);
        const float* angle = call.input(1);
        float* x = call.output(0);
        float* y = call.output(1);
        for (std::int64_t i = 0, size = call.size(); i < size; ++i) {
          x[i] = radius[i] * std::cos(angle[i]);
          y[i] = radius[i] * std::sin(angle[i]);
        }
      });

  // This kernel sets up a table, which is not timed. Reading the table counts as bytes moved.
  const auto hann = [](std::int64_t i, std::int64_t size) {
    return std::pow(std::sin(M_PI * static_cast<double>(i) / static_cast<double>(size)), 2);
  };
  lib.kernel<float>(
      "window",
      {.bytes_moved = [](std::int64_t elements,
                         std::int64_t element_size) { return 3 * elements * element_size; },
       .reference = {[hann](const Element& e) { return e.input(0) * hann(e.index(), e.size()); }}},
      [hann](const Call<float>& call) {
        std::vector<float> table;
        for (std::int64_t i = 0; i < call.size(); ++i)
          table.push_back(static_cast<float>(hann(i, call.size())));
        return table;
      },
      [](const Call<float>& call, const std::vector<float>& table) {
        std::transform(table.begin(), table.end(), call.input(0), call.output(0),
                       std::multiplies());
      });
}

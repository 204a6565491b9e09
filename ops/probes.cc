#include <algorithm>
#include <chrono>
#include <vector>

#include "opbench/ops/convert.h"
#include "opbench/ops/cpu/parallel.h"
#include "opbench/ops/tuner.h"

namespace opbench::ops {
namespace {

using Clock = std::chrono::steady_clock;

// The lower quartile of several timings, which a few preempted ones do not move.
template <class Work>
double typical_ns(std::size_t samples, Clock::duration budget, const Work& work) {
  work();
  std::vector<double> times;
  const auto deadline = Clock::now() + budget;
  while (times.size() < 3 || (times.size() < samples && Clock::now() < deadline)) {
    const auto start = Clock::now();
    work();
    times.push_back(std::chrono::duration<double, std::nano>(Clock::now() - start).count());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 4];
}

double fork_join_ns(int threads) {
  constexpr int kRegions = 4;
  const double ns = typical_ns(64, std::chrono::milliseconds(10), [&] {
    for (int i = 0; i < kRegions; ++i) {
      parallel_for(threads, threads, 1, [](std::int64_t, std::int64_t) { asm volatile(""); });
    }
  });
  return ns / kRegions;
}

void fill(const View& tensor, Domain domain) {
  with_dtype(tensor.dtype, [&]<class T>() {
    constexpr std::int64_t kPeriod = 251;
    auto* values = static_cast<T*>(tensor.data);
    for (std::int64_t i = 0; i < tensor.shape.elements(); ++i) {
      const double position = static_cast<double>(i * 97 % kPeriod) / kPeriod;
      const double value = domain.low + (domain.high - domain.low) * position;
      values[i] = i < kPeriod ? convert<T>(value) : values[i - kPeriod];
    }
  });
}

double element_ns(const Runner& runner) {
  // Cheap kernels cross over at sizes that spill from the level-1 cache, so the probe spills too.
  constexpr std::int64_t kProbeBytes = 128 << 10;
  const Kernel& kernel = runner.kernel();
  const auto operands = static_cast<std::int64_t>(kernel.inputs + kernel.outputs);
  const std::int64_t count = kProbeBytes / operands / size_of(runner.binding().input) & -kGrain;

  std::vector<Tensor> tensors;
  Pointers pointers;
  for (std::size_t k = 0; k < kernel.inputs; ++k) {
    const View input = tensors.emplace_back(runner.binding().input, Shape{count});
    fill(input, kernel.domains[k]);
    pointers.in[k] = input.data;
  }
  for (std::size_t k = 0; k < kernel.outputs; ++k) {
    pointers.out[k] = View(tensors.emplace_back(runner.binding().output, Shape{count})).data;
  }
  return typical_ns(12, std::chrono::milliseconds(1), [&] { runner.run(pointers, 0, count); }) /
         static_cast<double>(count);
}

}  // namespace

Probes machine_probes() { return {fork_join_ns, element_ns}; }

}  // namespace opbench::ops

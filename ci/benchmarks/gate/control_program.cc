// This is an ordinary Google Benchmark program with known slowdowns. In a build with CONTROL_SHIFT,
// "poly+5" goes over 5% of its elements a second time, and "poly+0" does the same work at other
// addresses.

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <random>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#ifdef CONTROL_SHIFT
asm(".text\n.skip 5440 + " CONTROL_SHIFT);
constexpr bool kIsSlower = true;
#else
constexpr bool kIsSlower = false;
#endif

namespace {

struct Data {
  explicit Data(std::size_t size) : a(size), b(size), y(size), bytes(size) {
    std::minstd_rand random(1);
    for (std::size_t i = 0; i < size; ++i) {
      bytes[i] = static_cast<unsigned char>(random() >> 8);
      a[i] = b[size - 1 - i] = 0.5F + static_cast<float>(bytes[i]) / 170;
    }
  }

  std::vector<float> a;
  std::vector<float> b;
  std::vector<float> y;
  std::vector<unsigned char> bytes;
};

// The first five kernels are those of the control library.
[[gnu::noinline]] void triad(Data& d, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) d.y[i] = d.a[i] + 3 * d.b[i];
}

[[gnu::noinline]] void poly(Data& d, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    const float x = d.a[i];
    d.y[i] = ((((((x * 0.1F + 0.2F) * x + 0.3F) * x + 0.4F) * x + 0.5F) * x + 0.6F) * x + 0.7F) * x;
  }
}

[[gnu::noinline]] void divide(Data& d, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) d.y[i] = d.a[i] / std::sqrt(d.b[i]);
}

[[gnu::noinline]] void recurrence(Data& d, std::size_t count) {
  float state = 0;
  for (std::size_t i = 0; i < count; ++i) d.y[i] = state = 0.5F * state + d.a[i];
}

[[gnu::noinline]] void libm(Data& d, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) d.y[i] = std::exp(d.a[i]);
}

// This kernel is bound by its loads and stores.
[[gnu::noinline]] void histogram(Data& d, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) d.y[d.bytes[i]] += 1;
}

// This kernel is bound by the integer multiplier.
[[gnu::noinline]] void hash(Data& d, std::size_t count) {
  std::uint64_t state = 14695981039346656037U;
  for (std::size_t i = 0; i < count; ++i) state = (state ^ d.bytes[i]) * 1099511628211U;
  benchmark::DoNotOptimize(state);
}

// This kernel is bound by the allocator.
[[gnu::noinline]] void strings(Data& d, std::size_t count) {
  for (std::size_t i = 0; i < count; i += 8) {
    std::string text(std::size_t{20} + d.bytes[i] % 8, 'x');
    benchmark::DoNotOptimize(text.data());
  }
}

template <void (*kKernel)(Data&, std::size_t), std::size_t kPercent>
void measure(benchmark::State& state) {
  const auto size = static_cast<std::size_t>(state.range(0));
  Data data(size);
  for ([[maybe_unused]] auto iteration : state) {
    kKernel(data, size);
    if (kIsSlower && kPercent > 0) kKernel(data, size * kPercent / 100);
    benchmark::ClobberMemory();
  }
}

template <void (*kKernel)(Data&, std::size_t)>
void add(const std::string& name) {
  const std::map<std::string, void (*)(benchmark::State&)> steps{
      {"+0", measure<kKernel, 0>}, {"+5", measure<kKernel, 5>}, {"+10", measure<kKernel, 10>}};
  for (const auto& [step, function] : steps) {
    auto* family = benchmark::RegisterBenchmark((name + step).c_str(), function);
    for (int size = 800; size <= 51200; size *= 2) family->Arg(size);
  }
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
[[maybe_unused]] const bool kAreRegistered = [] {
  add<triad>("triad");
  add<poly>("poly");
  add<divide>("divide");
  add<recurrence>("recurrence");
  add<libm>("libm");
  add<histogram>("histogram");
  add<hash>("hash");
  add<strings>("strings");
  return true;
}();

}  // namespace

#include "harness/subjects/library/calls/ceilings.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>

#include "harness/pairing/clock.h"
#include "opbench/ops/cpu/isa.h"
#include "opbench/ops/tensor.h"

namespace opbench::harness {
namespace {

// This is more than any cache holds.
constexpr std::int64_t kMemoryBytes = 512 << 20;
constexpr std::int64_t kLeastBytes = 4096;
// A probe's call lasts a few hundred microseconds, which hides the fork.
constexpr std::int64_t kSteps = 50'000;
constexpr std::int64_t kBytesInACall = 16 << 20;

template <class T, std::size_t Bytes>
struct Probes {
  // GCC drops the attribute from an alias that depends on a template parameter.
  typedef T Vector __attribute__((vector_size(Bytes)));  // NOLINT(modernize-use-using)

  // This many chains keep every unit busy, and still fit the registers.
  static constexpr int kChains = 12;

  static void multiply_and_add(double* flops) {
    volatile T opaque = 1;
    const Vector factor = Vector{} + opaque;
    Vector chains[kChains];  // NOLINT(*-avoid-c-arrays): a template argument loses the attribute.
    for (Vector& chain : chains) chain = Vector{} + opaque;
    for (std::int64_t step = 0; step < kSteps; ++step) {
#pragma GCC unroll 12
      for (Vector& chain : chains) chain = chain * factor + factor;
    }
    for (const Vector& chain : chains) opaque = chain[0];
    *flops = 2.0 * kSteps * kChains * Bytes / sizeof(T);
  }

  // Reads two parts of a buffer, and writes or reads the third. Each is a multiple of 256 bytes.
  static void stream(void* buffer, std::int64_t part_bytes, bool writes) {
    const std::int64_t count = part_bytes / static_cast<std::int64_t>(Bytes);
    auto* a = static_cast<Vector*>(buffer);
    const Vector* b = a + count;
    const Vector* c = b + count;
    if (writes) {
#pragma GCC unroll 4
      for (std::int64_t i = 0; i < count; ++i) a[i] = b[i] | c[i];
      return;
    }
    Vector seen{};
#pragma GCC unroll 4
    for (std::int64_t i = 0; i < count; ++i) seen |= a[i] & b[i] & c[i];
    *a = seen;
  }
};

using ops::For;
using ops::Isa;

template <class T>
constexpr std::array kArithmetic{
    For<Isa::kBaseline>::call<&Probes<T, 16>::multiply_and_add, double*>,
    For<Isa::kAvx2>::call<&Probes<T, 32>::multiply_and_add, double*>,
    For<Isa::kAvx512>::call<&Probes<T, 64>::multiply_and_add, double*>};

constexpr std::array kStreams{
    For<Isa::kBaseline>::call<&Probes<std::int64_t, 16>::stream, void*, std::int64_t, bool>,
    For<Isa::kAvx2>::call<&Probes<std::int64_t, 32>::stream, void*, std::int64_t, bool>,
    For<Isa::kAvx512>::call<&Probes<std::int64_t, 64>::stream, void*, std::int64_t, bool>};

// Returns the least time of several tries, or infinity if there is no such team.
double least_ns(const Cores& cores, int threads, const std::function<void(int)>& work) {
  constexpr double kBudgetNs = 10e6;
  double least = HUGE_VAL;
  const double deadline = steady_ns() + kBudgetNs;
  for (int i = 0; i < 3 || steady_ns() < deadline; ++i) {
    const double start = steady_ns();
    if (!cores.run_together(threads, work)) return HUGE_VAL;
    least = std::min(least, steady_ns() - start);
  }
  return least;
}

}  // namespace

results::Roofline Ceilings::place(const Parameters& params, const Layout& layout,
                                  std::int64_t bytes, int threads) {
  const double flops = layout.flops;
  if ((flops <= 0 && layout.bytes_moved == 0) || is_on_gpu(params) ||
      params["dtype"].find("float") == std::string::npos)
    return {flops};
  const auto footprint = static_cast<std::uint64_t>(
      params["cache"] == "cold" ? kMemoryBytes : std::clamp(bytes, kLeastBytes, kMemoryBytes));
  return {flops, flops > 0 ? arithmetic(params["dtype"] == "float64", threads) : 0,
          bandwidth(static_cast<std::int64_t>(std::bit_floor(footprint)), threads)};
}

double Ceilings::arithmetic(bool is_double, int threads) {
  double& rate = arithmetic_[{is_double, threads}];
  if (rate > 0) return rate;
  const auto probe = (is_double ? kArithmetic<double>
                                : kArithmetic<float>)[static_cast<std::size_t>(ops::best_isa())];
  double flops = 0;
  probe(&flops);
  return rate = flops * threads / least_ns(cores_, threads, [&](int /*part*/) {
                  double again = 0;
                  probe(&again);
                });
}

double Ceilings::bandwidth(std::int64_t bytes, int threads) {
  double& rate = bandwidth_[{bytes, threads}];
  if (rate > 0) return rate;
  const std::int64_t part = std::max<std::int64_t>(bytes / threads / 3 & -256, 256);
  const std::int64_t repeats = std::max<std::int64_t>(kBytesInACall / (3 * part), 1);
  std::deque<ops::Tensor> buffers;
  for (int k = 0; k < threads; ++k) buffers.emplace_back(DType::kUInt8, Shape{3 * part});
  const auto probe = kStreams[static_cast<std::size_t>(ops::best_isa())];
  for (const bool writes : {false, true}) {
    const double ns = least_ns(cores_, threads, [&](int k) {
      void* buffer = ops::View(buffers.begin()[k]).data;
      for (std::int64_t i = 0; i < repeats; ++i) probe(buffer, part, writes);
    });
    rate = std::max(rate, static_cast<double>(3 * part * repeats * threads) / ns);
  }
  return rate;
}

}  // namespace opbench::harness

#include "opbench/ops/cuda/kernels/map.h"
#include "opbench/ops/functors/powers.h"

namespace opbench::ops::cuda {
namespace {

// This kernel computes pow_mul_scalar where a scalar promotes the tensor.
struct Chained {
  using Arguments = ChainedArguments;
  using Whole = Wrapping<std::int64_t>;

  static constexpr int kItemsPerThread = 1;

  OPBENCH_DEVICE static void run(const Arguments& arguments, std::int64_t block, int thread) {
    const PromotedArguments& call = arguments.promoted;
    const std::int64_t index = block * kBlockThreads + thread;
    if (index >= call.map.target.count) return;
    const std::int64_t x = integer_at(call, 0, index);
    const std::uint64_t p = call.map.scalars[0];
    const std::uint64_t m = call.map.scalars[1];
    if (arguments.power == DType::kFloat64)
      return deliver_promoted(
          call, index, math::power(cast<double>(x), bit_cast<double>(p)) * bit_cast<double>(m));

    const std::int64_t wide = math::power(Whole(x), Whole(p)).value;
    // A negative power of 0 saturates, where others wrap.
    const std::int64_t power = with_integer(arguments.power, [&](auto zero) -> std::int64_t {
      using T = decltype(zero);
      return Whole(p) < 0 && x == 0 ? std::numeric_limits<T>::max() : static_cast<T>(wide);
    });
    if (call.output == DType::kFloat64)
      return deliver_promoted(call, index, cast<double>(power) * bit_cast<double>(m));
    deliver_promoted(call, index, (Whole(power) * Whole(m)).value);
  }
};

template <class F, class... T>
constexpr void add_forward(ElementwiseKernels& kernels) {
  kernels.name = F::info.name;
  add_maps<F, Forward<F, 1>, T...>(kernels, Pass::kForward);
}

}  // namespace

std::span<const ElementwiseKernels> power_kernels() {
  static constexpr auto kKernels = [] {
    std::array<ElementwiseKernels, 2> kernels{};
    add_forward<PowerScalarBy<QuickPower>, Float16, BFloat16, float, double>(kernels[0]);
    add_forward<PowMulScalar<QuickPower, Float16>, Float16>(kernels[1]);
    add_forward<PowMulScalar<QuickPower, BFloat16>, BFloat16>(kernels[1]);
    add_forward<PowMulScalar<QuickPower>, float, double, std::int8_t, std::uint8_t, std::int32_t,
                std::int64_t>(kernels[1]);
    return kernels;
  }();
  return kKernels;
}

Launch<ChainedArguments> chained_kernel() { return launch<Chained>; }

}  // namespace opbench::ops::cuda

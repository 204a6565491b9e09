// Every functor, on every type that it computes in, as device code. The test is that this compiles.

#include "opbench/ops/convert.h"
#include "opbench/ops/functors/algebraic.h"
#include "opbench/ops/functors/binary.h"
#include "opbench/ops/functors/body.h"
#include "opbench/ops/functors/exponential.h"
#include "opbench/ops/functors/gamma.h"
#include "opbench/ops/functors/other.h"
#include "opbench/ops/functors/scalar.h"
#include "opbench/ops/functors/trigonometric.h"

namespace opbench::ops {

template <class Body, class T, class Compute, std::size_t... I>
__global__ void apply(WithScalars<Body, Compute> function, const T* in, T* out) {
  const auto result = function(convert<Compute>(in[I])...);
  if constexpr (Body::kOutputs == 2) {
    out[0] = convert<T>(result.first);
    out[1] = convert<T>(result.second);
  } else {
    out[0] = convert<T>(result);
  }
}

template <class Body, class T, std::size_t... I>
void launch(std::index_sequence<I...> /*inputs*/) {
  using Compute = std::conditional_t<Body::kTakesIntegers, NativeOf<T>, RealOf<T>>;
  apply<Body, T, Compute, I...><<<1, 1>>>({}, nullptr, nullptr);
}

template <class Body, class... T>
void launch_on() {
  (launch<Body, T>(std::make_index_sequence<Body::kInputs>()), ...);
}

template <class F, std::size_t Arity>
void launch_passes() {
  launch_on<Forward<F, Arity>, Float16, BFloat16, double, std::uint8_t, std::int64_t>();
  if constexpr (Differentiable<F>) launch_on<Backward<F, Arity>, Float16, double, std::int32_t>();
}

template <std::size_t Arity, class... F>
void launch_all(List<F...> /*functors*/) {
  (launch_passes<F, Arity>(), ...);
}

void launch_catalog() {
  launch_all<1>(AlgebraicFunctors{});
  launch_all<1>(ExponentialFunctors{});
  launch_all<1>(TrigonometricFunctors{});
  launch_all<1>(GammaFunctors{});
  launch_all<1>(ScalarFunctors{});
  launch_all<0>(List<Zeros, Ones>{});
  launch_passes<Clip, 1>();
  launch_on<Forward<SgdMomUpdate, 3, 2>, Float16, double>();
  launch_all<2>(BinaryFunctors{});
}

}  // namespace opbench::ops

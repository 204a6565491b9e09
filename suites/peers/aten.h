#pragma once

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <c10/core/InferenceMode.h>

#include "suites/peers/peer.h"

// The two peers that run PyTorch's ATen share these. They run it without autograd.
namespace opbench::peers {

using In = const at::Tensor&;

inline at::Tensor tensor_of(const ops::ConstView& view) {
  const auto type = ops::with_dtype(view.dtype, []<class T>() {
    if constexpr (std::is_arithmetic_v<T>) return c10::CppTypeToScalarType<T>::value;
    return std::is_same_v<T, ops::Float16> ? at::kHalf : at::kBFloat16;
  });
  return at::from_blob(const_cast<void*>(view.data),
                       {view.shape.extents().data(), view.shape.rank()}, type);
}

// MKL keeps a thread count of its own.
inline Calls on_threads(int threads, const Calls& calls) {
  return [=](std::int64_t iterations) {
    static int current = 0;
    if (std::exchange(current, threads) != threads) at::set_num_threads(threads);
    const c10::InferenceMode while_running;
    calls(iterations);
  };
}

}  // namespace opbench::peers

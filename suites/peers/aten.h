#pragma once

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <c10/core/InferenceMode.h>

#include "suites/peers/peer.h"

// The two peers that run PyTorch's ATen share these. They run it without autograd.
namespace opbench::peers {

using In = const at::Tensor&;

inline at::Tensor tensor_of(const ops::ConstView& view) {
  const auto type = view.dtype == DType::kFloat16   ? at::kHalf
                    : view.dtype == DType::kFloat32 ? at::kFloat
                    : view.dtype == DType::kFloat64 ? at::kDouble
                                                    : at::kLong;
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

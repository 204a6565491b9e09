// This library offers CUB's DeviceTransform under the catalog's names, for comparison:
//
//   opbench compare lib/opbench/libcub.so builtin alignment

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cub/device/device_transform.cuh>

#include <opbench/library.h>

namespace {

using opbench::ops::BFloat16;
using opbench::ops::Float16;

// This is CUDA's own type for an element.
template <class T>
using Element =
    std::conditional_t<std::is_same_v<T, Float16>, __half,
                       std::conditional_t<std::is_same_v<T, BFloat16>, __nv_bfloat16, T>>;

struct Relu {
  template <class T>
  __device__ T operator()(T x) const {
    return x <= T(0.0F) ? T(0.0F) : x;
  }
};

struct Add {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return a + b;
  }
};

struct Mul {
  template <class T>
  __device__ T operator()(T a, T b) const {
    return a * b;
  }
};

template <class Function, class T, std::size_t... K>
void transform(const opbench::Call<T>& call, std::index_sequence<K...> /*inputs*/) {
  const cudaError_t error = cub::DeviceTransform::Transform(
      cuda::std::make_tuple(reinterpret_cast<const Element<T>*>(call.input(K))...),
      reinterpret_cast<Element<T>*>(call.output(0)), call.size(), Function{}, call.stream());
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

template <class Function, int Inputs>
void add(opbench::Library& lib, const char* name) {
  lib.kernel<Float16, BFloat16, float, double>(
      name, {.inputs = Inputs, .device = opbench::Device::kCuda},
      [](const auto& call) { transform<Function>(call, std::make_index_sequence<Inputs>()); });
}

}  // namespace

OPBENCH_LIBRARY(lib) {
  add<Relu, 1>(lib, "relu");
  add<Add, 2>(lib, "add");
  add<Mul, 2>(lib, "mul");
}

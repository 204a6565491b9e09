// This example registers a CUDA kernel of your own. Configure with -DEXAMPLE_CUDA=ON.

#include <opbench/library.h>

namespace {

__global__ void halve(float* out, const float* in, std::int64_t size) {
  const std::int64_t i = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < size) out[i] = in[i] / 2;
}

}  // namespace

OPBENCH_LIBRARY(lib) {
  lib.kernel<float>("halve",
                    {.reference = {[](const opbench::Element& e) { return e.input(0) / 2; }},
                     .device = opbench::Device::kCuda},
                    [](const opbench::Call<float>& call) {
                      const auto blocks = static_cast<unsigned>((call.size() + 255) / 256);
                      halve<<<blocks, 256, 0, call.stream()>>>(call.output(0), call.input(0),
                                                               call.size());
                    });
}

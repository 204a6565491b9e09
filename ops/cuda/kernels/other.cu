#include "opbench/ops/cuda/kernels/map.h"
#include "opbench/ops/functors/other.h"

namespace opbench::ops::cuda {
namespace {

constexpr ElementwiseKernels sgd_mom_update() {
  ElementwiseKernels kernels{SgdMomUpdate::info.name};
  add_maps<SgdMomUpdate, Forward<SgdMomUpdate, 3, 2>, Float16, BFloat16, float, double>(
      kernels, Pass::kForward);
  return kernels;
}

}  // namespace

std::span<const ElementwiseKernels> other_kernels() {
  static constexpr std::array kKernels{kernels_of<Zeros, 0>(), kernels_of<Ones, 0>(),
                                       kernels_of<Clip, 1>(), sgd_mom_update()};
  return kKernels;
}

}  // namespace opbench::ops::cuda

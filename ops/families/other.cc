#include "opbench/ops/functors/other.h"

#include "opbench/ops/families/elementwise.h"
#include "opbench/ops/families/families.h"

namespace opbench::ops {
namespace {

constexpr Operator sgd_mom_update() {
  Operator op{.info = SgdMomUpdate::info, .bind = bind_elementwise};
  op.kernels[0] = kernels_of<Forward<SgdMomUpdate, 3, 2>>();
  for (const DType dtype : kDTypes) {
    if (!is_float(dtype)) op.kernels[0][index_of(dtype)] = {};
  }
  return op;
}

}  // namespace

std::span<const Operator> other_operators() {
  static constexpr std::array kOperators{elementwise<Zeros, 0>(), elementwise<Ones, 0>(),
                                         elementwise<Clip, 1>(), sgd_mom_update()};
  return kOperators;
}

}  // namespace opbench::ops

#include "opbench/ops/families/composite.h"

#include <algorithm>

#include "opbench/ops/families/families.h"
#include "opbench/ops/families/stages.h"

namespace opbench::ops {
namespace {

// The new operator takes its kernels and error bounds from `base`.
Operator built_from(std::string_view base, std::string_view name, std::string_view aliases,
                    Family family, decltype(Operator::bind) bind) {
  const auto parts = base == "identity" ? algebraic_operators() : binary_operators();
  Operator op =
      *std::ranges::find(parts, base, [](const Operator& part) { return part.info.name; });
  op.info.name = name;
  op.info.aliases = aliases;
  op.info.sparsity = Sparsity::kNone;
  op.info.primitive = Primitive::kNone;
  op.family = family;
  op.bind = bind;
  return op;
}

Operator arange() {
  Operator op = built_from("identity", "arange", "_arange", Family::kArange, bind_arange);
  op.info.takes = Takes::kNoBackward;
  op.kernels[1] = {};
  return op;
}

Operator add_n() {
  Operator op = built_from("add", "add_n", "ElementWiseSum", Family::kAddN, bind_add_n);
  op.info.sparsity = Sparsity::kSumOfRows;
  return op;
}

Operator split() {
  Operator op = built_from("identity", "split", "SliceChannel", Family::kSplit, bind_split);
  op.info.parameters[0] = {"axis", -1};
  return op;
}

Operator only_for(Operator op, const auto& takes) {
  for (const DType dtype : kDTypes) {
    if (!takes(dtype)) op.kernels[0][index_of(dtype)] = op.kernels[1][index_of(dtype)] = {};
  }
  return op;
}

template <class F>
Operator over_lines() {
  Operator op = built_from("identity", "", "", Family::kLines, bind_lines);
  op.info = F::info;
  op.gives_positions = F::kSignatures[0].gives_position;
  return only_for(
      op, [](DType dtype) { return is_float(dtype) || !std::is_base_of_v<lines::OnFloats, F>; });
}

Operator transpose() {
  Operator op = built_from("identity", "transpose", "swapaxes", Family::kTranspose, bind_transpose);
  op.info.parameters = {{{"axis", -2}, {"other_axis", -1}}};
  return op;
}

Operator matmul() {
  Operator op = built_from("identity", "matmul", "dot", Family::kMatmul, bind_matmul);
  op.info.takes = Takes::kInput;
  return only_for(op, [](DType dtype) { return native_of(dtype) == DType::kFloat32; });
}

template <class... F>
auto composites(List<F...> /*line_functors*/) {
  return std::array{
      arange(),
      add_n(),
      built_from("add", "broadcast_add", "broadcast_plus", Family::kBroadcast, bind_broadcast),
      built_from("sub", "broadcast_sub", "broadcast_minus", Family::kBroadcast, bind_broadcast),
      built_from("mul", "broadcast_mul", "", Family::kBroadcast, bind_broadcast),
      built_from("div", "broadcast_div", "", Family::kBroadcast, bind_broadcast),
      split(),
      over_lines<F>()...,
      transpose(),
      matmul()};
}

}  // namespace

std::span<const Operator> composite_operators() {
  static const std::array operators = composites(lines::Functors());
  return operators;
}

}  // namespace opbench::ops

#include "opbench/ops/families/composite.h"

#include <algorithm>

#include "opbench/ops/families/families.h"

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

Operator split() {
  Operator op = built_from("identity", "split", "SliceChannel", Family::kSplit, bind_split);
  op.info.parameters[0] = {"axis", -1};
  return op;
}

}  // namespace

std::span<const Operator> composite_operators() {
  static const std::array operators{
      arange(),
      built_from("add", "add_n", "ElementWiseSum", Family::kAddN, bind_add_n),
      built_from("add", "broadcast_add", "broadcast_plus", Family::kBroadcast, bind_broadcast),
      built_from("sub", "broadcast_sub", "broadcast_minus", Family::kBroadcast, bind_broadcast),
      built_from("mul", "broadcast_mul", "", Family::kBroadcast, bind_broadcast),
      built_from("div", "broadcast_div", "", Family::kBroadcast, bind_broadcast),
      split()};
  return operators;
}

}  // namespace opbench::ops

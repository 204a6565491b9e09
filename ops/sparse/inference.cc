#include "opbench/ops/sparse/inference.h"

#include <algorithm>
#include <cmath>

namespace opbench::ops::sparse {
namespace {

constexpr Storage kD = Storage::kDense;
constexpr Storage kR = Storage::kRowSparse;
constexpr Storage kC = Storage::kCsr;

constexpr Inference kFallback{kD, Route::kFallback};

constexpr Inference gives(Storage output) { return {output, Route::kSparse}; }

// The inputs may come in either order.
struct BinaryRule {
  std::array<Storage, 2> inputs;
  Inference sum;
  Inference product;
};

constexpr std::array<BinaryRule, 4> kBinaryRules{{
    {{kR, kR}, gives(kR), gives(kR)},
    {{kC, kC}, gives(kC), gives(kC)},
    {{kD, kR}, gives(kD), gives(kR)},
    {{kD, kC}, gives(kD), gives(kC)},
}};

// Integers have no infinity, and x/0 is 0.
bool keeps_zeros(DType dtype, const Scalar& scalar) {
  const double value =
      native_of(dtype) == DType::kFloat32 ? static_cast<float>(scalar.real()) : scalar.real();
  return std::isfinite(value) && value != 0;
}

}  // namespace

Inference infer_storage(const Operator& op, Pass pass, std::span<const Storage> inputs, DType dtype,
                        std::span<const Scalar> scalars) {
  const auto all_are = [&](Storage storage) {
    return std::ranges::count(inputs, storage) == std::ssize(inputs);
  };
  if (all_are(kD)) return {};
  const Sparsity sparsity = op.info.sparsity;
  const bool is_sum = sparsity == Sparsity::kSum;
  if (pass == Pass::kBackward)
    return is_sum || (sparsity == Sparsity::kProduct && all_are(kR)) ? gives(inputs[0]) : kFallback;

  switch (sparsity) {
    case Sparsity::kKeepsZeros:
      return gives(inputs[0]);
    case Sparsity::kScales:
      return !scalars.empty() && keeps_zeros(dtype, scalars[0]) ? gives(inputs[0]) : kFallback;
    case Sparsity::kShifts:
      return gives(kD);
    case Sparsity::kSum:
    case Sparsity::kProduct:
      for (const BinaryRule& rule : kBinaryRules) {
        if (std::ranges::is_permutation(inputs, rule.inputs))
          return is_sum ? rule.sum : rule.product;
      }
      break;
    case Sparsity::kSumOfRows:
      return all_are(kR) ? gives(kR) : kFallback;
    case Sparsity::kNone:
      break;
  }
  return kFallback;
}

}  // namespace opbench::ops::sparse

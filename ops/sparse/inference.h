#pragma once

#include <span>

#include "opbench/ops/operator.h"
#include "opbench/ops/sparse/pattern.h"

namespace opbench::ops::sparse {

enum class Route {
  kDense,     // No input is sparse.
  kSparse,    // A kernel reads the sparse inputs as they are stored.
  kFallback,  // The sparse inputs are made dense first.
};

inline constexpr std::array<std::string_view, 3> kRouteNames{"dense", "sparse", "fallback"};

struct Inference {
  Storage output = Storage::kDense;  // Every output has this storage.
  Route route = Route::kDense;

  bool operator==(const Inference&) const = default;
};

// The dtype and the scalars count only for an operator that scales, whose scalar must be finite
// and not 0 as the kernel sees it.
Inference infer_storage(const Operator& op, Pass pass, std::span<const Storage> inputs,
                        DType dtype = DType::kFloat32, std::span<const Scalar> scalars = {});

}  // namespace opbench::ops::sparse

#pragma once

#include <functional>

#include "opbench/ops/ops.h"
#include "opbench/ops/sparse/plan.h"
#include "opbench/ops/sparse/tensor.h"

// These functions run the catalog on tensors of any storage.
namespace opbench::ops::sparse {

// A target needs the result's dtype and shape, takes the inferred storage, and may be an input.
// Under `add` it becomes the sum, which is sparse only if both terms have the same sparse storage.
struct Target {
  Target(StoredTensor& target, Request how = Request::kWrite) : tensor(target), request(how) {}

  StoredTensor& tensor;
  Request request;
};

using Inputs = std::vector<std::reference_wrapper<const StoredTensor>>;

// These return the route that ran.
Route forward(const Engine& engine, std::string_view op, const Inputs& inputs,
              const std::vector<Target>& outputs, const std::vector<Scalar>& scalars = {});

Route backward(const Engine& engine, std::string_view op, const Inputs& inputs,
               const std::vector<Target>& gradients, const std::vector<Scalar>& scalars = {});

}  // namespace opbench::ops::sparse

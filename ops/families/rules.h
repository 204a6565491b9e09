#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "opbench/ops/cpu/runner.h"
#include "opbench/ops/error.h"
#include "opbench/ops/operator.h"
#include "opbench/ops/product.h"

// These check what each family asks of a call, on any device. They throw Error, and read no tensor.
namespace opbench::ops {

// Checks the pass, the dtype and the number of scalars.
void check_support(const Operator& op, const Call& call);

// Runs `work`, and puts the operator's name before the Error that it throws.
template <class Work>
auto in_name_of(const Operator& op, Pass pass, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(std::string(op.info.name) + (pass == Pass::kBackward ? " backward: " : ": ") +
                error.what());
  }
}

struct ElementwiseCall {
  DType kernel;                         // The kernel for this dtype runs.
  Binding binding;                      // A gradient that is in place already has the null request.
  std::shared_ptr<const void> scalars;  // They have the layout of WithScalars.
};

ElementwiseCall check_elementwise(const Operator& op, const Call& call);
void check_arange(const Call& call);
void check_add_n(const Call& call);

// Returns the shape of the forward result.
Shape check_broadcast(const Operator& op, const Call& call);

// The whole tensor is a sequence of runs, dealt out to the slices in turn.
struct SplitCall {
  std::int64_t elements;
  std::int64_t run;
};

SplitCall check_split(const Call& call);

// Returns the strides at which the result's elements lie in the input.
Strides check_transpose(const Call& call);

// Returns a product for each output that has something to be written.
std::vector<Product> check_matmul(const Call& call);

}  // namespace opbench::ops

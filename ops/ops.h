#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "opbench/ops/call.h"
#include "opbench/ops/engine.h"
#include "opbench/ops/error.h"
#include "opbench/ops/operator.h"
#include "opbench/ops/tensor.h"

// This is the operator library's interface. A call that breaks a rule throws Error, which names the
// operator and the values, and leaves the outputs untouched.
namespace opbench::ops {

const std::vector<const Operator*>& catalog();

// `name` may be an alias.
const Operator& find_operator(std::string_view name);

// Checks a call and chooses its threads once, for running it many times.
Plan plan(const Engine& engine, const Operator& op, const Call& call);

// Returns a forward pass's output dtype. It is the input's, except for argmax and where
// promotion.h says otherwise.
DType result_dtype(const Operator& op, DType input, std::span<const Scalar> scalars);

// Returns the shape of a broadcast operator's result, by NumPy's rules.
Shape broadcast_shape(const Shape& a, const Shape& b);

// Returns the shape of each output of split. A negative axis counts from the last.
Shape slice_shape(const Shape& whole, const Scalar& along, std::int64_t slices);

// Returns the shape of the result of transpose, which swaps two axes.
Shape transposed_shape(const Shape& shape, const Scalar& first, const Scalar& second);

void forward(const Engine& engine, std::string_view op, const std::vector<ConstView>& inputs,
             const std::vector<Output>& outputs, const std::vector<Scalar>& scalars = {});

// The inputs are the incoming gradient, then the values that the operator's backward pass takes.
void backward(const Engine& engine, std::string_view op, const std::vector<ConstView>& inputs,
              const std::vector<Output>& gradients, const std::vector<Scalar>& scalars = {});

// Splits Info::aliases into words.
std::vector<std::string_view> aliases_of(const Operator& op);

}  // namespace opbench::ops

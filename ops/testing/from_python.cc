// from_python.py calls the operators through this function.

#include <cstdio>
#include <span>

#include "opbench/ops/ops.h"

namespace ops = opbench::ops;

struct Array {
  void* data;
  const char* dtype;
  const std::int64_t* extents;
  std::size_t rank;
};

struct Number {
  double value;
  bool is_integer;
};

// The arrays are the inputs and then the outputs. Returns false if the call is refused.
extern "C" [[gnu::visibility("default")]] bool call(const char* op, bool is_backward,
                                                    const Array* arrays, std::size_t input_count,
                                                    std::size_t count, const Number* scalars) {
  try {
    const ops::Operator& found = ops::find_operator(op);
    std::vector<ops::ConstView> inputs;
    std::vector<ops::Output> outputs;
    for (const auto& [data, dtype, extents, rank] : std::span(arrays, count)) {
      const auto index = std::ranges::find(ops::kDTypeNames, dtype) - ops::kDTypeNames.begin();
      const ops::View view{data, static_cast<ops::DType>(index),
                           ops::Shape(std::span(extents, rank))};
      inputs.size() < input_count ? inputs.push_back(view) : outputs.push_back(view);
    }
    std::vector<ops::Scalar> values;
    for (const auto& [value, is_integer] : std::span(scalars, found.info.parameter_count()))
      values.push_back(is_integer ? ops::Scalar(static_cast<std::int64_t>(value)) : value);
    const ops::Pass pass = is_backward ? ops::Pass::kBackward : ops::Pass::kForward;
    plan(ops::Engine(), found, {pass, inputs, outputs, values}).run();
    return true;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return false;
  }
}

#include "opbench/ops/checks.h"

#include <algorithm>
#include <vector>

#include "opbench/ops/error.h"

namespace opbench::ops {
namespace {

std::string operand(const char* role, std::size_t index) {
  return role + (" " + std::to_string(index));
}

std::uintptr_t address(const ConstView& view) {
  return reinterpret_cast<std::uintptr_t>(view.data);
}

// The result is negative or zero if the two do not overlap.
std::int64_t shared_bytes(const ConstView& a, const ConstView& b) {
  const auto end = [](const ConstView& view) {
    return address(view) + static_cast<std::uintptr_t>(view.bytes());
  };
  return static_cast<std::int64_t>(std::min(end(a), end(b)) - std::max(address(a), address(b)));
}

bool is_same_memory(const ConstView& a, const ConstView& b) {
  return a.data == b.data && a.bytes() == b.bytes() && a.dtype == b.dtype;
}

template <class Check>
void for_each_operand(const Call& call, const Check& check) {
  for (std::size_t k = 0; k < call.inputs.size(); ++k) check("input", k, call.inputs[k]);
  for (std::size_t k = 0; k < call.outputs.size(); ++k) {
    if (call.outputs[k].request != Request::kNull) check("output", k, call.outputs[k]);
  }
}

void check_pointer(const char* role, std::size_t index, const ConstView& view) {
  if (view.data == nullptr && view.bytes() > 0) {
    throw Error(operand(role, index) + " has shape " + to_string(view.shape) + " but no data");
  }
  if (address(view) % static_cast<std::uintptr_t>(size_of(view.dtype)) != 0) {
    throw Error(operand(role, index) + " is not aligned for " + std::string(name_of(view.dtype)));
  }
}

void check_overlap(const Call& call, std::size_t index) {
  const Output& output = call.outputs[index];
  bool is_input = false;
  for (std::size_t k = 0; k < call.inputs.size(); ++k) {
    const std::int64_t shared = shared_bytes(output, call.inputs[k]);
    if (is_same_memory(output, call.inputs[k])) {
      is_input = true;
    } else if (shared > 0) {
      throw Error(operand("output", index) + " partly overlaps " + operand("input", k) + " (" +
                  std::to_string(shared) + " bytes); it must be exactly that input, or apart");
    }
  }
  if (output.request == Request::kInplace && !is_input && output.shape.elements() > 0) {
    throw Error(operand("output", index) + " has the inplace request but is none of the inputs");
  }
  for (std::size_t k = 0; k < index; ++k) {
    const std::int64_t shared = shared_bytes(output, call.outputs[k]);
    if (call.outputs[k].request != Request::kNull && shared > 0) {
      throw Error(operand("output", index) + " overlaps " + operand("output", k) + " (" +
                  std::to_string(shared) + " bytes); outputs must be apart");
    }
  }
}

}  // namespace

void check_counts(const Call& call, std::size_t inputs, std::size_t outputs) {
  const auto check = [](const char* role, std::size_t actual, std::size_t expected) {
    if (actual == expected) return;
    throw Error("takes " + std::to_string(expected) + " " + role + (expected == 1 ? "" : "s") +
                ", not " + std::to_string(actual));
  };
  check("input", call.inputs.size(), inputs);
  check("output", call.outputs.size(), outputs);
}

void check_dtypes(const Call& call, DType inputs, DType outputs) {
  for_each_operand(call, [&](const char* role, std::size_t index, const ConstView& view) {
    const DType expected = role[0] == 'i' ? inputs : outputs;
    if (view.dtype == expected) return;
    throw Error(operand(role, index) + " is " + std::string(name_of(view.dtype)) +
                ", but must be " + std::string(name_of(expected)));
  });
}

void check_shape(const char* role, std::size_t index, const Shape& actual, const Shape& expected) {
  if (actual == expected) return;
  throw Error(operand(role, index) + " has shape " + to_string(actual) + ", but must have " +
              to_string(expected));
}

void check_equal_shapes(const Call& call, const Shape& shape) {
  for_each_operand(call, [&](const char* role, std::size_t index, const ConstView& view) {
    check_shape(role, index, view.shape, shape);
  });
}

void check_memory(const Call& call) {
  for_each_operand(call, check_pointer);
  for (std::size_t k = 0; k < call.outputs.size(); ++k) {
    if (call.outputs[k].request != Request::kNull) check_overlap(call, k);
  }
}

void check_apart(const Call& call) {
  check_memory(call);
  for (std::size_t k = 0; k < call.outputs.size(); ++k) {
    const auto overlaps = [&](const ConstView& in) {
      return shared_bytes(call.outputs[k], in) > 0;
    };
    if (call.outputs[k].request != Request::kNull && std::ranges::any_of(call.inputs, overlaps))
      throw Error(operand("output", k) + " is an input too, but this cannot work in place");
  }
}

std::size_t axis_of(const Scalar& axis, const Shape& shape) {
  const auto rank = static_cast<std::int64_t>(shape.rank());
  if (!axis.is_integer())
    throw Error("the axis must be an integer, not " + std::to_string(axis.real()));
  if (axis.integer() < -rank || axis.integer() >= rank) {
    throw Error("shape " + to_string(shape) + " has no axis " + std::to_string(axis.integer()));
  }
  return static_cast<std::size_t>((axis.integer() + rank) % rank);
}

ConstView leading_operand(const Call& call) {
  if (!call.inputs.empty()) return call.inputs[0];
  if (!call.outputs.empty()) return call.outputs[0];
  throw Error("the call has no operands");
}

}  // namespace opbench::ops

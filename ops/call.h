#pragma once

#include <array>
#include <span>
#include <string_view>

#include "opbench/ops/scalar.h"
#include "opbench/ops/tensor.h"

namespace opbench::ops {

enum class Pass { kForward, kBackward };

inline constexpr std::array<std::string_view, 2> kPassNames{"forward", "backward"};

// A request says what to do with an output.
enum class Request {
  kNull,     // Leave it as it is.
  kWrite,    // Overwrite it.
  kInplace,  // Overwrite it; it is one of the inputs.
  kAdd,      // Add the result to it.
};

inline constexpr std::array<std::string_view, 4> kRequestNames{"null", "write", "inplace", "add"};

struct Output : View {
  Output(const View& target, Request how = Request::kWrite) : View(target), request(how) {}
  Output(Tensor& target, Request how = Request::kWrite) : Output(View(target), how) {}

  Request request;
};

// A call holds an operator's operands. A backward call's first input is the incoming gradient.
struct Call {
  Pass pass = Pass::kForward;
  std::span<const ConstView> inputs;
  std::span<const Output> outputs;
  std::span<const Scalar> scalars = {};
};

}  // namespace opbench::ops

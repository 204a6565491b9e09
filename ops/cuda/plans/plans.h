#pragma once

#include <algorithm>
#include <memory>

#include "opbench/ops/cuda/catalog.h"
#include "opbench/ops/cuda/ops.h"

// These turn a call of each family into its launches.
namespace opbench::ops::cuda {

Launches plan_elementwise(Stream stream, const Operator& op, const Call& call);
Launches plan_broadcast(Stream stream, const Operator& op, const Call& call);
Launches plan_arange(Stream stream, const Call& call);
Launches plan_add_n(Stream stream, const Call& call);
Launches plan_split(Stream stream, const Call& call);
Launches plan_lines(Stream stream, const Operator& op, const Call& call);
Launches plan_transpose(Stream stream, const Call& call);
Launches plan_matmul(Stream stream, const Call& call);

// The target has no elements if no sink is to be written.
inline Target target_of(const std::array<Sink, kMaxOutputs>& sinks, std::int64_t count,
                        DType dtype) {
  const auto* first =
      std::ranges::find_if(sinks, [](const Sink& s) { return s.request != Request::kNull; });
  if (first == sinks.end() || count == 0) return {};
  return {sinks, count, origin_of(first->data, size_of(dtype))};
}

inline Target target_of(const Output& output) {
  return target_of({Sink{output.data, output.request}}, output.shape.elements(), output.dtype);
}

inline std::int64_t divide_up(std::int64_t count, std::int64_t each) {
  return (count + each - 1) / each;
}

inline std::int64_t vectors_of(const Target& target, DType dtype) {
  return divide_up(target.count - target.origin, kVectorBytes / size_of(dtype));
}

// Adds a launch, unless it has no items. It keeps `memory`, which its arguments point into.
template <class Arguments>
void add(Launches& launches, Launch<Arguments> launch, const Arguments& arguments,
         std::int64_t items, Stream stream, const std::shared_ptr<void>& memory = {}) {
  if (items > 0) launches.emplace_back([=, kept = memory] { launch(arguments, items, stream); });
}

}  // namespace opbench::ops::cuda

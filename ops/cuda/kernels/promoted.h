#pragma once

#include "opbench/ops/cuda/kernels/formula.h"

// These kernels serve integer and bool tensors that a scalar promotes to a wider type. Their
// vectors differ in length from the results', so a thread takes one element.
namespace opbench::ops::cuda {

// Works like with_dtype(), but only for integers.
template <class Visitor>
OPBENCH_DEVICE auto with_integer(DType dtype, const Visitor& visit) {
  switch (dtype) {
    case DType::kInt8:
      return visit(std::int8_t{});
    case DType::kInt32:
      return visit(std::int32_t{});
    case DType::kInt64:
      return visit(std::int64_t{});
    default:
      return visit(std::uint8_t{});
  }
}

OPBENCH_DEVICE std::int64_t integer_at(const PromotedArguments& arguments, std::size_t input,
                                       std::int64_t index) {
  return with_integer(arguments.input, [&](auto zero) -> std::int64_t {
    return read(static_cast<const decltype(zero)*>(arguments.map.inputs[input]) + index);
  });
}

template <class Number>
OPBENCH_DEVICE void deliver_promoted(const PromotedArguments& arguments, std::int64_t index,
                                     Number result) {
  const Sink& sink = arguments.map.target.sinks[0];
  if (arguments.output == DType::kFloat64) return deliver_element<double>(sink, index, result);
  with_integer(arguments.output,
               [&](auto zero) { deliver_element<decltype(zero)>(sink, index, result); });
}

template <class Body, class Number>
struct Promoted {
  using Arguments = PromotedArguments;
  using Math = Formula<Body, Number>;

  static constexpr int kItemsPerThread = 1;

  OPBENCH_DEVICE static void run(const Arguments& arguments, std::int64_t block, int thread) {
    const std::int64_t index = block * kBlockThreads + thread;
    if (index >= arguments.map.target.count) return;
    deliver_promoted(arguments, index,
                     result_at(arguments, index, std::make_index_sequence<Body::kInputs>()));
  }

 private:
  template <std::size_t... K>
  OPBENCH_DEVICE static Number result_at(const Arguments& arguments, std::int64_t index,
                                         std::index_sequence<K...> /*inputs*/) {
    return Math::at(Math::with(arguments.map.scalars),
                    cast<Number>(integer_at(arguments, K, index))...);
  }
};

}  // namespace opbench::ops::cuda

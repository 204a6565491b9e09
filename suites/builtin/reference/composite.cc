#include <cmath>
#include <vector>

#include "suites/builtin/reference/evaluate.h"

namespace opbench::builtin {
namespace {

using Index = std::vector<std::int64_t>;  // The last axis comes first.

Index unravel(std::int64_t element, const Shape& shape) {
  Index index(Shape::kMaxRank);
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
    index[axis] = element % shape[shape.rank() - 1 - axis];
    element /= shape[shape.rank() - 1 - axis];
  }
  return index;
}

// An axis of extent 1 ignores its index.
std::int64_t ravel(const Index& index, const Shape& shape) {
  std::int64_t element = 0;
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
    element = element * shape[axis] + (shape[axis] == 1 ? 0 : index[shape.rank() - 1 - axis]);
  }
  return element;
}

// Steps to the next index of `whole` that differs only where `part` is stretched.
bool step(Index& index, const Shape& part, const Shape& whole) {
  for (std::size_t axis = 0; axis < whole.rank(); ++axis) {
    if (axis < part.rank() && part[part.rank() - 1 - axis] != 1) continue;
    if (++index[axis] < whole[whole.rank() - 1 - axis]) return true;
    index[axis] = 0;
  }
  return false;
}

// This bounds a sum whose terms are added in an unknown order.
class Sum {
 public:
  Sum(DType dtype, double term_ulp) : dtype_(dtype), max_ulp_(term_ulp) {}

  void add(const Result& term) {
    is_specified_ = is_specified_ && !std::isinf(term.real.unit);
    is_exact_ = is_exact_ && term.integer.has_value();
    integer_ += term.integer.value_or(0);
    real_ += term.real.value;
    size_ += std::isfinite(term.real.value) ? std::fabs(term.real.value) : 0;
    max_ulp_ += 1;
  }

  Result result() const {
    const DType working = working_dtype(dtype_);
    if (is_exact_ && !is_float(dtype_)) return {integer_};
    if (!is_specified_ || size_ > highest(working) / 2) return unspecified();
    return bounded(working, real_, 2 * max_ulp_, size_ + ulp(working, 0));
  }

 private:
  DType dtype_;
  double max_ulp_;
  bool is_specified_ = true;
  bool is_exact_ = true;
  Whole integer_ = 0;
  Exact real_ = 0;
  Exact size_ = 0;
};

}  // namespace

Definition::Reference broadcast_reference(const ops::Info& info, const Case& request) {
  const Rule& rule = binary_rules().at(info.name.substr(info.name.find('_') + 1));
  return [&info, &request, &rule](std::size_t which, std::int64_t element) {
    const ops::Output& output = request.outputs[which];
    const DType working = working_dtype(request.dtype);
    Index index = unravel(element, output.shape);
    const auto at = [&](std::size_t k) {
      return k < request.inputs.size() ? request.input(k, ravel(index, request.inputs[k].shape))
                                       : 0;
    };
    if (request.pass == Pass::kForward) {
      return stored(output, element,
                    forward_result(rule.forward, info, request.dtype, {at(0), at(1), 1, working}));
    }
    const Formula& factor = which == 0 ? rule.first_factor : rule.second_factor;
    const Shape& result = request.inputs[0].shape;
    Sum sum(request.dtype, info.gradient_ulp);
    for (bool more = result.elements() > 0; more; more = step(index, output.shape, result)) {
      sum.add(backward_result(rule, factor, info, request.dtype, {at(1), at(2), at(0), working}));
    }
    return stored(output, element, sum.result());
  };
}

Definition::Reference split_reference(const Case& request) {
  return [&request](std::size_t which, std::int64_t element) {
    const ops::Output& output = request.outputs[which];
    const auto rank = static_cast<std::int64_t>(output.shape.rank());
    const auto axis = static_cast<std::size_t>((request.integer("axis") + rank) % rank);
    Index index = unravel(element, output.shape);
    std::int64_t& along = index[output.shape.rank() - 1 - axis];
    std::size_t source = 0;
    if (request.pass == Pass::kForward) {
      along += static_cast<std::int64_t>(which) * output.shape[axis];
    } else {
      source = static_cast<std::size_t>(along / request.inputs[0].shape[axis]);
      along %= request.inputs[0].shape[axis];
    }
    const Exact value = request.input(source, ravel(index, request.inputs[source].shape));
    return stored(output, element, unchanged(request.dtype, value));
  };
}

Definition::Reference transpose_reference(const Case& request) {
  return [&request](std::size_t /*which*/, std::int64_t element) {
    const ops::Output& output = request.outputs[0];
    const auto rank = static_cast<std::int64_t>(output.shape.rank());
    Index index = unravel(element, output.shape);
    const auto along = [&](const char* axis) -> std::int64_t& {
      return index[static_cast<std::size_t>(rank - 1 - (request.integer(axis) + rank) % rank)];
    };
    std::swap(along("axis"), along("other_axis"));
    const Exact value = request.input(0, ravel(index, request.inputs[0].shape));
    return stored(output, element, unchanged(request.dtype, value));
  };
}

// add_n sums from left to right, so the result's bits are known.
Definition::Reference add_n_reference(const Case& request) {
  return [&request](std::size_t which, std::int64_t element) {
    Result sum = unchanged(request.dtype, request.input(0, element));
    for (std::size_t k = 1; k < request.inputs.size(); ++k) {
      const Exact term = request.input(k, element);
      if (sum.integer) {
        *sum.integer += whole(term);
      } else {
        sum = unchanged(request.dtype, sum_in(sum.working, sum.real.value, term));
      }
    }
    return stored(request.outputs[which], element, sum);
  };
}

}  // namespace opbench::builtin

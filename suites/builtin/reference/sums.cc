// These are the references of the operators that add up many elements, or choose among them.

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>
#include <numeric>

#include "suites/builtin/reference/evaluate.h"

namespace opbench::builtin {
namespace {

// This is an exact value, and the size that it would have if nothing on the way had cancelled.
// Rounding errors are in proportion to that size.
struct Tracked {
  Exact value = 0;
  Exact size = 0;
  Exact peak = 0;   // No step on the way was larger.
  Exact least = 0;  // This is the least normal number. A product below it loses digits.

  static Tracked of(DType working, Exact value) {
    const Exact size = std::isfinite(value) ? std::fabs(value) : 0;
    return {value, size, size, working == DType::kFloat64 ? DBL_MIN : double{FLT_MIN}};
  }

  Tracked operator+(const Tracked& b) const { return with(b, value + b.value, size + b.size); }
  Tracked operator-(const Tracked& b) const { return with(b, value - b.value, size + b.size); }
  Tracked operator*(const Tracked& b) const {
    return with(b, value * b.value, size * b.size + b.least);
  }
  Tracked operator/(std::int64_t count) const {
    return with(*this, value / count, size / count + least);
  }

  Result within(DType working, double max_ulp) const {
    if (!(peak < highest(working) / 2)) return unspecified();
    return bounded(working, value, max_ulp, size + ulp(working, 0));
  }

 private:
  Tracked with(const Tracked& b, Exact result, Exact its_size) const {
    return {result, its_size, std::max({peak, b.peak, its_size}), std::max(least, b.least)};
  }
};

Tracked total_of(std::int64_t count, const auto& term) {
  Tracked total;
  for (std::int64_t i = 0; i < count; ++i) total = total + term(i);
  return total;
}

// The errors of a sum's steps mostly cancel, so they grow with the root of its length.
double sum_bound(const ops::Info& info, std::int64_t terms) {
  return std::max(info.max_ulp, 4.0) + std::sqrt(static_cast<double>(terms));
}

// This sees a case's tensors as lines: the elements that differ only along the operator's axes.
class LineReference {
 public:
  LineReference(const ops::Info& info, const Case& request)
      : info_(info), name_(info.name), request_(request), working_(working_dtype(request.dtype)) {
    const auto extents = request.shape.extents();
    const std::int64_t axis = name_ == "layer_norm" ? -1 : request.integer("axis");
    const auto end = extents.begin() + (axis + std::ssize(extents)) % std::ssize(extents) + 1;
    length_ = std::reduce(end - request.integer("axes"), end, length_, std::multiplies());
    width_ = std::reduce(end, extents.end(), width_, std::multiplies());
  }

  Expected operator()(std::size_t output, std::int64_t index) {
    const bool forward = request_.pass == Pass::kForward;
    const std::int64_t line = index / (length_ * width_) * width_ + index % width_;
    const std::int64_t position = index / width_ % length_;
    const Result result = name_ == "layer_norm" ? layer_norm(output, line, position)
                          : name_.ends_with("softmax")
                              ? forward ? softmax(line, position) : softmax_gradient(line, position)
                          : forward ? reduced(index)
                                    : spread(line, position);
    return stored(request_.outputs[output], index, result);
  }

 private:
  double ulps_of_sum(std::int64_t terms) const { return sum_bound(info_, terms); }
  Tracked tracked(Exact value) const { return Tracked::of(working_, value); }

  Tracked at(std::size_t input, std::int64_t line, std::int64_t position) const {
    return tracked(
        request_.input(input, (line / width_ * length_ + position) * width_ + line % width_));
  }

  // Returns a statistic of a line, which is worked out once.
  Tracked once(std::string_view statistic, std::int64_t line, const auto& compute) {
    const auto [known, is_new] = statistics_.try_emplace({statistic, line});
    if (is_new) known->second = compute();
    return known->second;
  }

  Tracked total(std::string_view statistic, std::int64_t line, const auto& term) {
    return once(statistic, line, [&] { return total_of(length_, term); });
  }

  // Returns the position of the first NaN, or else of the first of the largest elements.
  std::int64_t place_of_max(std::int64_t line) const {
    std::int64_t best = 0;
    for (std::int64_t i = 1; i < length_ && !std::isnan(at(0, line, best).value); ++i) {
      if (!(at(0, line, i).value <= at(0, line, best).value)) best = i;
    }
    return best;
  }

  Result reduced(std::int64_t line) const {
    if (name_ == "argmax") return {place_of_max(line)};
    if (name_ == "max") {
      Result top = unchanged(request_.dtype, at(0, line, place_of_max(line)).value);
      if (top.real.value == 0) top.real = {0, -0.0L, 0, top.real.unit};
      return top;
    }
    if (name_ == "sum" && !is_float(request_.dtype)) {
      Whole sum = 0;
      for (std::int64_t i = 0; i < length_; ++i) sum += whole(at(0, line, i).value);
      return {sum};
    }
    Tracked total = total_of(length_, [&](std::int64_t i) { return at(0, line, i); });
    if (name_ == "mean") {
      total = total / length_;
      total.peak = total.size;
    }
    return total.within(working_, ulps_of_sum(length_));
  }

  Result spread(std::int64_t line, std::int64_t i) const {
    const Exact gradient = request_.input(0, line);
    if (name_ == "mean") return bounded(working_, round_to(working_, gradient) / length_, 2);
    const bool passes =
        name_ == "sum" || (name_ == "max" && at(1, line, i).value == request_.input(2, line));
    return unchanged(request_.dtype, passes ? gradient : 0);
  }

  Result softmax(std::int64_t line, std::int64_t i) {
    const Exact top = once("max", line, [&] { return at(0, line, place_of_max(line)); }).value;
    const auto shifted = [&](std::int64_t j) { return at(0, line, j).value - top; };
    const Exact sum =
        total("sum", line, [&](std::int64_t j) { return tracked(std::exp(shifted(j))); }).value;
    const double ulps = 4 + ulps_of_sum(length_);
    if (name_ == "log_softmax") return bounded(working_, shifted(i) - std::log(sum), ulps, 1);
    // The exponential magnifies the rounding of its argument.
    return bounded(working_, std::exp(shifted(i)) / sum,
                   ulps + static_cast<double>(std::fmin(-shifted(i), 750.0L)), ulp(working_, 0));
  }

  Result softmax_gradient(std::int64_t line, std::int64_t i) {
    const auto g = [&](std::int64_t j) { return at(0, line, j); };
    const auto y = [&](std::int64_t j) { return at(1, line, j); };
    const double ulps = 4 + ulps_of_sum(length_);
    if (name_ == "softmax") {
      const Tracked dot = total("dot", line, [&](std::int64_t j) { return g(j) * y(j); });
      return (y(i) * (g(i) - dot)).within(working_, ulps);
    }
    const Tracked power = tracked(std::exp(y(i).value));
    if (!is_ordinary(working_, power.value)) return unspecified();
    return (g(i) - power * total("sum", line, g)).within(working_, ulps);
  }

  // Returns an element's distance from its line's mean. Starting from the first element keeps a
  // small distance exact under a large mean.
  Exact deviation(std::size_t input, std::int64_t line, std::int64_t i) {
    const auto shifted = [&](std::int64_t j) {
      return tracked(at(input, line, j).value - at(input, line, 0).value);
    };
    return shifted(i).value - total("sum", line, shifted).value / length_;
  }

  // Returns the reciprocal of the standard deviation.
  Tracked inverse(std::size_t input, std::int64_t line) {
    const auto square = [&](std::int64_t j) {
      const Exact distance = deviation(input, line, j);
      return tracked(distance * distance);
    };
    return tracked(1 / std::sqrt(total("squares", line, square).value / length_ +
                                 converted(working_, request_.scalar("eps"))));
  }

  // Its error is in proportion to the standard deviation, however large the mean is.
  Tracked normal(std::size_t input, std::int64_t line, std::int64_t i) {
    Tracked result = tracked(deviation(input, line, i) * inverse(input, line).value);
    result.size += 1;
    return result;
  }

  Result layer_norm(std::size_t output, std::int64_t line, std::int64_t i) {
    const std::size_t input = request_.pass == Pass::kForward ? 0 : 1;
    const double ulps = 2 * ulps_of_sum(length_);
    if (input == 0) return (normal(0, line, i) * at(1, 0, i) + at(2, 0, i)).within(working_, ulps);
    if (output > 0) {
      const std::int64_t rows = request_.shape.elements() / length_;
      const auto term = [&](std::int64_t row) {
        return output == 1 ? at(0, row, i) * normal(1, row, i) : at(0, row, i);
      };
      return total_of(rows, term).within(working_, (output == 1 ? ulps : 0) + ulps_of_sum(rows));
    }
    const auto weighted = [&](std::int64_t j) { return at(0, line, j) * at(2, 0, j); };
    const Tracked drift = total("drift", line, weighted) / length_;
    const auto term = [&](std::int64_t j) { return weighted(j) * normal(1, line, j); };
    Tracked stretch = total("slope", line, term) / length_;
    // The kernel may add the terms up before it divides them by the standard deviation.
    stretch.peak *= std::clamp(1 / inverse(1, line).value, 1.0L, std::sqrt(highest(working_)));
    const Tracked result = (weighted(i) - drift - normal(1, line, i) * stretch) * inverse(1, line);
    // An infinite gradient times a deviation that rounds to zero is NaN.
    return std::isinf(result.value) ? unspecified() : result.within(working_, 2 * ulps);
  }

  const ops::Info& info_;
  std::string_view name_;
  const Case& request_;
  DType working_;
  std::int64_t length_ = 1;
  std::int64_t width_ = 1;  // The elements of a line lie this far apart.
  std::map<std::pair<std::string_view, std::int64_t>, Tracked> statistics_;
};

}  // namespace

Definition::Reference line_reference(const ops::Info& info, const Case& request) {
  return LineReference(info, request);
}

Definition::Reference matmul_reference(const ops::Info& info, const Case& request) {
  return [&info, &request](std::size_t which, std::int64_t index) {
    const ops::Output& output = request.outputs[which];
    const std::int64_t row = index / output.shape[1];
    const std::int64_t column = index % output.shape[1];
    const auto at = [&](std::size_t input, std::int64_t i, std::int64_t j) {
      return Tracked::of(DType::kFloat32,
                         request.input(input, i * request.inputs[input].shape[1] + j));
    };
    const bool forward = request.pass == Pass::kForward;
    const std::int64_t terms = request.sizes[forward ? "k" : which == 0 ? "n" : "m"];
    Tracked sum = total_of(terms, [&](std::int64_t i) {
      if (forward) return at(0, row, i) * at(1, i, column);
      return which == 0 ? at(0, row, i) * at(2, column, i) : at(1, i, row) * at(0, i, column);
    });
    // A BLAS may add each part of the sum to the old value.
    if (output.request == Request::kAdd)
      sum.size += std::fabs(load(output.dtype, output.data, index));
    return stored(output, index, sum.within(DType::kFloat32, sum_bound(info, terms)));
  };
}

}  // namespace opbench::builtin

#include "harness/subjects/library/operands/output_check.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include <fmt/ranges.h>

#include "harness/subjects/library/operands/inputs.h"
#include "harness/subjects/library/operands/patterns.h"
#include "harness/subjects/library/operands/scan.h"

namespace opbench::harness {
namespace {

constexpr char kFiller = 0x7b;

std::vector<std::int64_t> pick_indices(std::int64_t count, std::int64_t budget) {
  std::vector<std::int64_t> indices(static_cast<std::size_t>(std::min(count, budget)));
  std::iota(indices.begin(), indices.end(), 0);
  if (count <= budget) return indices;
  const std::int64_t quarter = budget / 4;
  const std::vector<std::int64_t> scattered = scattered_indices(count, quarter);
  for (std::int64_t& index : indices) {
    if (index >= 3 * quarter) {
      index += count - budget;
    } else if (index >= 2 * quarter) {
      index = scattered.begin()[index - 2 * quarter];
    } else if (index >= quarter) {
      index += count / 2 - 3 * quarter / 2;
    }
  }
  return indices;
}

// Returns nothing if the element is not stored.
std::optional<Exact> element_of(const Operand& operand, const ops::Pattern& pattern,
                                const void* data, std::int64_t index) {
  const std::int64_t place = find_stored(pattern, operand.shape, index);
  return place < 0 ? std::nullopt : std::optional(load(operand.dtype, data, place));
}

}  // namespace

std::string show_value(DType dtype, Exact value) {
  if (!is_float(dtype)) return fmt::format("{:.0f}", value);
  if (dtype == DType::kFloat64) return fmt::to_string(static_cast<double>(value));
  return fmt::to_string(static_cast<float>(value));
}

results::CallSketch sketch_of(const Tensors& tensors) {
  results::CallSketch sketch;
  for (std::size_t k = 0; k < tensors.inputs.size(); ++k)
    sketch.inputs.push_back(sketch_of(tensors.inputs[k], tensors.layout.inputs[k]));
  for (std::size_t k = 0; k < tensors.outputs.size(); ++k) {
    Operand output = tensors.layout.outputs[k];
    output.entries = tensors.output_pattern(k).entries();
    sketch.outputs.push_back(sketch_of(tensors.outputs[k], output));
  }
  return sketch;
}

OutputCheck::OutputCheck(const LoadedLibrary& referee, const Parameters& params,
                         const Operands& operands, std::int64_t budget)
    : referee_(referee), params_(params), operands_(operands), judges_values_(budget > 0) {
  const Tensors& tensors = operands.tensors();
  operands.restore();
  for (std::size_t k = 0; k < tensors.outputs.size(); ++k) {
    const Operand& output = tensors.layout.outputs[k];
    // The outputs share the budget.
    const std::int64_t share =
        budget == 0 ? 0
                    : std::max<std::int64_t>(16, 2 * budget / (std::ssize(tensors.outputs) + 1));
    Sample& sample =
        samples_.emplace_back(Sample{pick_indices(output.shape.elements(), share), {}});
    if (share == 0) continue;
    if (std::ssize(sample.indices) < output.shape.elements())
      std::ranges::copy(stored_samples(tensors, output.shape, share / 2),
                        std::back_inserter(sample.indices));
    if (output.request == Request::kNull) {
      for (const std::int64_t index : sample.indices) {
        sample.expected.push_back(
            exactly(output.dtype, load(output.dtype, tensors.outputs[k], index)));
      }
    } else if (auto expected = referee.reference(params, tensors, k, sample.indices)) {
      sample.expected = std::move(*expected);
      has_reference_ = true;
    } else {
      sample.indices.clear();
    }
  }
}

void OutputCheck::allow_flushing() {
  for (std::size_t k = 0; k < samples_.size(); ++k) {
    const DType dtype = operands_.tensors().layout.outputs[k].dtype;
    const Exact slack = is_float(dtype) ? std::sqrt(ulp(dtype, 0) / ulp(dtype, 1)) : 0;
    for (Expected& expected : samples_[k].expected) {
      if (slack == 0) break;
      expected.low -= slack;
      expected.high += slack;
      expected.unit = std::max(expected.unit, slack);
    }
  }
}

// Buffers are shared, so a kernel that wrote nothing would otherwise pass on another's results.
void OutputCheck::spoil_outputs() const {
  const Tensors& tensors = operands_.tensors();
  for (std::size_t k = 0; k < samples_.size(); ++k) {
    const Operand& output = tensors.layout.outputs[k];
    if (output.is_sparse())
      std::memset(tensors.outputs[k], kFiller, static_cast<std::size_t>(output.bytes()));
    if (output.request != Request::kWrite || output.is_sparse()) continue;
    for (std::size_t i = 0; i < samples_[k].indices.size(); ++i) {
      const Exact far =
          samples_[k].expected[i].value > 64 ? lowest(output.dtype) : highest(output.dtype);
      store(output.dtype, tensors.outputs[k], samples_[k].indices[i], far);
    }
  }
}

WholeOutput OutputCheck::whole_output() const {
  if (has_reference_) {
    return {operands_, [this](std::size_t output, std::span<const std::int64_t> indices) {
              return referee_.reference(params_, operands_.tensors(), output, indices).value();
            }};
  }
  WholeOutput whole(operands_, {});
  if (params_.dimensions.empty()) whole.allow_scalar_result();
  return whole;
}

// Returns each input's first and last bytes and its pattern, unless the input is also an output.
std::vector<std::string> OutputCheck::input_edges() const {
  const Tensors& tensors = operands_.tensors();
  std::vector<std::string> edges(tensors.inputs.size());
  for (std::size_t k = 0; k < edges.size(); ++k) {
    if (std::ranges::count(tensors.outputs, tensors.inputs[k]) > 0) continue;
    const auto bytes = static_cast<std::size_t>(tensors.layout.inputs[k].bytes());
    const auto* start = static_cast<const char*>(tensors.inputs[k]);
    const std::size_t edge = std::min<std::size_t>(bytes, kWatchedInputBytes);
    edges[k].append(start, edge).append(start + bytes - edge, edge);
    if (!tensors.has_sparse()) continue;
    for (const auto* list :
         {&tensors.input_indices[k]->indices, &tensors.input_indices[k]->offsets})
      edges[k].append(reinterpret_cast<const char*>(list->data()), std::span(*list).size_bytes());
  }
  return edges;
}

std::string OutputCheck::describe_mismatch(std::size_t output, std::size_t position,
                                           Exact actual) const {
  const Tensors& tensors = operands_.tensors();
  const Operand& operand = tensors.layout.outputs[output];
  const std::int64_t index = samples_[output].indices[position];
  const Expected& expected = samples_[output].expected[position];
  std::string text =
      fmt::format("{} is {}, expected {}", name_of_element(tensors, output, index),
                  show_value(operand.dtype, actual), show_value(operand.dtype, expected.value));
  const Exact error = expected.ulp_error(actual);
  if (is_float(operand.dtype) && error > 0 && error < 1e4) {
    const Exact limit =
        std::max(expected.ulp_error(expected.low), expected.ulp_error(expected.high));
    text += fmt::format(": {:.1f} ULP off (limit {:.1f})", error, limit);
  }
  // For an elementwise operator, the inputs at the same index explain the mismatch best.
  operands_.restore();
  std::vector<std::string> inputs;
  for (std::size_t k = 0; k < tensors.inputs.size(); ++k) {
    const Operand& input = tensors.layout.inputs[k];
    if (input.shape != operand.shape || input.is_strided()) return text;
    inputs.push_back(show_value(
        input.dtype,
        element_of(input, tensors.input_pattern(k), tensors.inputs[k], index).value_or(0)));
  }
  return inputs.empty() ? text : fmt::format("{}, for {}", text, fmt::join(inputs, ", "));
}

CheckReport OutputCheck::run(Kernel& kernel, Executor& executor, Extent extent) const {
  const Tensors& tensors = operands_.tensors();
  const bool is_whole = judges_values_ && (extent == Extent::kWhole || !has_reference_);
  WholeOutput whole = whole_output();
  operands_.restore();
  if (is_whole) whole.poison();
  spoil_outputs();
  spoil_patterns(tensors);
  const std::vector<std::string> inputs_before = input_edges();
  executor.call(kernel, 1);

  if (const auto output = operands_.find_overrun()) {
    return {fmt::format("it wrote outside output {}", *output)};
  }
  const std::vector<std::string> inputs_after = input_edges();
  if (const auto changed = std::ranges::mismatch(inputs_before, inputs_after).in1;
      changed != inputs_before.end()) {
    return {fmt::format("it changed input {}", changed - inputs_before.begin())};
  }
  if (const std::string problem = find_bad_pattern(tensors); !problem.empty()) return {problem};

  CheckReport report = compare_samples();
  if (!is_whole || !report.mismatch.empty()) return report;
  if (!has_reference_ && extent == Extent::kSamples) report.sketch = sketch_of(tensors);
  report.mismatch = whole.inspect([&] { executor.call(kernel, 1); });
  report.has_scalar_result = whole.has_scalar_result();
  return report;
}

CheckReport OutputCheck::compare_samples() const {
  const Tensors& tensors = operands_.tensors();
  CheckReport report;
  for (std::size_t k = 0; k < samples_.size(); ++k) {
    for (std::size_t i = 0; i < samples_[k].indices.size(); ++i) {
      const Expected& expected = samples_[k].expected[i];
      // An element that is not stored is a zero of either sign.
      const Exact actual = element_of(tensors.layout.outputs[k], tensors.output_pattern(k),
                                      tensors.outputs[k], samples_[k].indices[i])
                               .value_or(expected.admits(0.0L) ? 0.0L : -0.0L);
      if (!expected.admits_anything()) ++report.checked;
      if (!expected.admits(actual)) {
        report.mismatch = describe_mismatch(k, i, actual);
        return report;
      }
      report.worst_ulp =
          std::max(report.worst_ulp, static_cast<double>(expected.ulp_error(actual)));
    }
  }
  return report;
}

}  // namespace opbench::harness

#include "harness/subjects/library/operands/output_check.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

#include <fmt/ranges.h>

#include "harness/subjects/library/operands/patterns.h"

namespace opbench::harness {
namespace {

constexpr char kFiller = 0x7b;

std::vector<std::int64_t> pick_indices(std::int64_t count, std::int64_t budget) {
  std::vector<std::int64_t> indices(static_cast<std::size_t>(std::min(count, budget)));
  std::iota(indices.begin(), indices.end(), 0);
  if (count <= budget) return indices;
  const std::int64_t quarter = budget / 4;
  std::mt19937_64 random(static_cast<std::uint64_t>(count));
  for (std::int64_t& index : indices) {
    if (index >= 3 * quarter) {
      index += count - budget;
    } else if (index >= 2 * quarter) {
      index = static_cast<std::int64_t>(random() % static_cast<std::uint64_t>(count));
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

OutputCheck::OutputCheck(const LoadedLibrary& referee, const Parameters& params,
                         const Operands& operands, std::int64_t budget)
    : operands_(operands), is_on_gpu_(is_on_gpu(params)) {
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
    } else {
      sample.indices.clear();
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

// A launch that was refused leaves an empty stream, which would be timed as a very fast kernel.
// Where no reference would notice, the outputs are filled, to see whether the call changes any of
// them.
std::vector<std::span<char>> OutputCheck::unwatched_outputs() const {
  const Tensors& tensors = operands_.tensors();
  std::vector<std::span<char>> outputs;
  for (std::size_t k = 0; is_on_gpu_ && k < samples_.size(); ++k) {
    const Operand& output = tensors.layout.outputs[k];
    if (output.request != Request::kWrite || !samples_[k].indices.empty()) return {};
    if (output.bytes() > 0)
      outputs.emplace_back(static_cast<char*>(tensors.outputs[k]), output.bytes());
  }
  return outputs;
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
  std::string text = fmt::format(
      "out{}[{}] is {}, expected {}", samples_.size() > 1 ? std::to_string(output) : "", index,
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

CheckReport OutputCheck::run(Kernel& kernel, Executor& executor) const {
  const Tensors& tensors = operands_.tensors();
  operands_.restore();
  spoil_outputs();
  spoil_patterns(tensors);
  const std::vector<std::string> inputs_before = input_edges();
  const std::vector<std::span<char>> unwatched = unwatched_outputs();
  for (const std::span<char> bytes : unwatched) std::ranges::fill(bytes, kFiller);
  executor.call(kernel, 1);

  const auto is_untouched = [](std::span<char> bytes) {
    return std::ranges::all_of(bytes, [](char byte) { return byte == kFiller; });
  };
  if (!unwatched.empty() && std::ranges::all_of(unwatched, is_untouched))
    return {"it wrote nothing; its launch may have been refused"};
  if (const auto output = operands_.find_overrun()) {
    return {fmt::format("it wrote outside output {}", *output)};
  }
  const std::vector<std::string> inputs_after = input_edges();
  if (const auto changed = std::ranges::mismatch(inputs_before, inputs_after).in1;
      changed != inputs_before.end()) {
    return {fmt::format("it changed input {}", changed - inputs_before.begin())};
  }
  if (const std::string problem = find_bad_pattern(tensors); !problem.empty()) return {problem};

  CheckReport report;
  for (std::size_t k = 0; k < samples_.size(); ++k) {
    for (std::size_t i = 0; i < samples_[k].indices.size(); ++i) {
      const Expected& expected = samples_[k].expected[i];
      // An element that is not stored is a zero of either sign.
      const Exact actual = element_of(tensors.layout.outputs[k], tensors.output_pattern(k),
                                      tensors.outputs[k], samples_[k].indices[i])
                               .value_or(expected.admits(0.0L) ? 0.0L : -0.0L);
      ++report.checked;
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

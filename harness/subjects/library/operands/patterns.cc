#include "harness/subjects/library/operands/patterns.h"

#include <algorithm>
#include <numeric>
#include <random>

#include <fmt/format.h>

#include "opbench/ops/error.h"

namespace opbench::harness {
namespace {

constexpr std::int64_t kGuardEntries = 32;
constexpr std::int64_t kSpoilt = -1;

std::int64_t offset_count(const Operand& operand) {
  return operand.storage == Storage::kCsr ? operand.shape[0] + 1 : 0;
}

Indices room_for(const Operand& operand, std::int64_t spare) {
  if (!operand.is_sparse()) return {};
  const std::int64_t offsets = offset_count(operand);
  return {operand.storage,
          std::vector<std::int64_t>(static_cast<std::size_t>(operand.entries + spare)),
          std::vector<std::int64_t>(static_cast<std::size_t>(offsets == 0 ? 0 : offsets + spare))};
}

// Sums of exponential gaps are sorted uniform points, so drawing takes time linear in the entries.
Indices draw(const Operand& operand, std::uint64_t seed) {
  Indices drawn = room_for(operand, 0);
  if (!operand.is_sparse()) return drawn;
  std::mt19937_64 random(seed);
  std::exponential_distribution<double> gap;
  std::vector<double> points(drawn.indices.size() + 1);
  std::ranges::generate(points, [&] { return gap(random); });
  std::partial_sum(points.begin(), points.end(), points.begin());
  const std::int64_t absent = most_entries(operand.storage, operand.shape) - operand.entries;
  for (std::size_t i = 0; i < drawn.indices.size(); ++i) {
    const auto before =
        static_cast<std::int64_t>(points[i] / points.back() * static_cast<double>(absent + 1));
    std::int64_t& index = drawn.indices[i] = drawn.stored++ + std::min(before, absent);
    if (operand.storage != Storage::kCsr) continue;
    ++drawn.offsets[static_cast<std::size_t>(index / operand.shape[1] + 1)];
    index %= operand.shape[1];
  }
  std::partial_sum(drawn.offsets.begin(), drawn.offsets.end(), drawn.offsets.begin());
  return drawn;
}

bool keeps_its_guard(const std::vector<std::int64_t>& list) {
  return list.empty() ||
         std::count(list.end() - kGuardEntries, list.end(), kSpoilt) == kGuardEntries;
}

}  // namespace

void add_patterns(Tensors& tensors, std::uint64_t seed) {
  const Layout& layout = tensors.layout;
  if (std::ranges::none_of(layout.inputs, &Operand::is_sparse) &&
      std::ranges::none_of(layout.outputs, &Operand::is_sparse))
    return;
  for (const Operand& input : layout.inputs)
    tensors.input_indices.push_back(std::make_shared<Indices>(draw(input, ~seed++)));
  for (const Operand& output : layout.outputs)
    tensors.output_indices.push_back(std::make_shared<Indices>(room_for(output, kGuardEntries)));
}

std::int64_t pattern_bytes(const Operand& operand, std::int64_t entries) {
  return operand.is_sparse()
             ? (entries + offset_count(operand)) * std::int64_t{sizeof(std::int64_t)}
             : 0;
}

std::vector<std::int64_t> stored_samples(const Tensors& tensors, const Shape& shape,
                                         std::int64_t each) {
  std::vector<std::int64_t> elements;
  for (std::size_t k = 0; k < tensors.inputs.size(); ++k) {
    const Operand& input = tensors.layout.inputs[k];
    if (!input.is_sparse() || input.shape != shape) continue;
    const std::int64_t stored = input.values().shape.elements();
    const std::int64_t step = std::max<std::int64_t>(stored / each, 1);
    for (std::int64_t place = stored - 1; place >= 0; place -= step)
      elements.push_back(element_at(tensors.input_pattern(k), shape, place));
  }
  return elements;
}

void spoil_patterns(const Tensors& tensors) {
  for (const auto& output : tensors.output_indices) {
    if (output->storage == Storage::kDense) continue;
    std::ranges::fill(output->indices, kSpoilt);
    std::ranges::fill(output->offsets, kSpoilt);
    output->stored = kSpoilt;
  }
}

std::string find_bad_pattern(const Tensors& tensors) {
  for (std::size_t k = 0; k < tensors.output_indices.size(); ++k) {
    const Indices& written = *tensors.output_indices[k];
    const Operand& output = tensors.layout.outputs[k];
    if (written.stored < 0) return fmt::format("it did not say how many entries output {} has", k);
    if (written.stored > output.entries || !keeps_its_guard(written.indices) ||
        !keeps_its_guard(written.offsets))
      return fmt::format("it went beyond the room of output {}", k);
    try {
      check_pattern(written.pattern(), output.shape);
    } catch (const ops::Error& error) {
      return fmt::format("output {}: {}", k, error.what());
    }
  }
  return "";
}

}  // namespace opbench::harness

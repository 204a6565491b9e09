#include "harness/subjects/library/operands/whole_output.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include <fmt/format.h>

#include "harness/subjects/library/operands/scan.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

// As floats, these bytes make a huge number and a tiny one.
constexpr char kLargeFiller = 0x7b;
constexpr char kSmallFiller = 0x01;
constexpr std::size_t kMostAsked = 32;
// Fewer elements do not show what share of them is NaN.
constexpr std::int64_t kLeastToCount = 64;

bool must_be_written(const Operand& output) {
  return output.request == Request::kWrite && !output.is_sparse();
}

std::string_view bytes_of(const Tensors& tensors, std::size_t output) {
  return {static_cast<const char*>(tensors.outputs[output]),
          static_cast<std::size_t>(tensors.layout.outputs[output].bytes())};
}

}  // namespace

std::string name_of_element(const Tensors& tensors, std::size_t output, std::int64_t index) {
  return fmt::format("out{}[{}]", tensors.outputs.size() > 1 ? std::to_string(output) : "", index);
}

WholeOutput::WholeOutput(const Operands& operands, Referee referee)
    : operands_(operands),
      tensors_(operands.tensors()),
      referee_(std::move(referee)),
      filler_(referee_ ? kLargeFiller : kSmallFiller),
      other_filler_(referee_ ? kSmallFiller : kLargeFiller) {}

void WholeOutput::fill(char filler) const {
  for (std::size_t k = 0; k < tensors_.outputs.size(); ++k) {
    if (must_be_written(tensors_.layout.outputs[k]))
      std::memset(tensors_.outputs[k], filler, bytes_of(tensors_, k).size());
  }
}

std::optional<std::int64_t> WholeOutput::first_unexcused(
    std::size_t output, const std::vector<std::int64_t>& indices,
    const std::function<bool(const Expected&)>& is_excused) const {
  if (indices.empty() || !referee_)
    return indices.empty() ? std::nullopt : std::optional(indices[0]);
  std::vector<std::int64_t> asked;
  for (std::size_t i = 0; i < indices.size(); i += indices.size() / kMostAsked + 1)
    asked.push_back(indices[i]);
  operands_.restore();
  const std::vector<Expected> expected = referee_(output, asked);
  const auto found = std::ranges::find_if_not(expected, is_excused);
  if (found == expected.end()) return std::nullopt;
  return asked.begin()[found - expected.begin()];
}

// A function like sqrt gives NaN for much of the default range, and is not wrong for that.
std::string WholeOutput::find_stray_nan(std::size_t output, std::int64_t count) const {
  const Operand& operand = tensors_.layout.outputs[output];
  const std::int64_t elements = operand.shape.elements();
  const bool has_range = std::ranges::any_of(tensors_.layout.inputs, [](const Operand& input) {
    return input.range.low != Domain().low || input.range.high != Domain().high;
  });
  if (!referee_ && !has_range &&
      (elements < kLeastToCount || (count >= elements / 4 && count < elements)))
    return "";
  std::vector<std::int64_t> indices;
  for (std::int64_t i = 0; i < elements && indices.size() < kMostAsked; ++i) {
    if (std::isnan(load(operand.dtype, tensors_.outputs[output], i))) indices.push_back(i);
  }
  const auto stray =
      first_unexcused(output, indices, [](const Expected& e) { return e.admits(NAN); });
  if (!stray) return "";
  return name_of_element(tensors_, output, *stray) + " is NaN" +
         (referee_ ? ""
                   : "; if that is right for its inputs, give it a reference or another range");
}

// An element may equal one filler by chance, but not two. `first` is the first call's output.
std::string WholeOutput::find_unwritten(std::size_t output, const std::string& first) {
  const Operand& operand = tensors_.layout.outputs[output];
  const auto size = static_cast<std::size_t>(size_of(operand.dtype));
  const std::string filled(size, filler_);
  const std::string filled_again(size, other_filler_);
  std::vector<std::int64_t> indices;
  for (std::size_t at = 0; at < first.size(); at += size) {
    const std::string_view before = std::string_view(first).substr(at, size);
    const std::string_view now = bytes_of(tensors_, output).substr(at, size);
    if (before == filled && now == filled_again) {
      indices.push_back(static_cast<std::int64_t>(at / size));
    } else if (before != now && !referee_ && !is_float(operand.dtype)) {
      return "";  // It adds to its output, and sometimes adds 0.
    }
  }
  const auto index = first_unexcused(output, indices, &Expected::admits_anything);
  if (!index) return "";
  const std::int64_t left = operand.shape.elements() - std::ssize(indices);
  if (left == 1 && indices[0] == 1 && allows_scalar_result_) {
    has_scalar_result_ = true;
    return "";
  }
  if (left == 0) {
    return fmt::format("it wrote nothing to output {}{}", output,
                       allows_scalar_result_ ? "; if it has no result, give it .outputs = 0" : "");
  }
  return fmt::format("it left {} unwritten, such as {}",
                     results::count_of(std::ssize(indices), "element"),
                     name_of_element(tensors_, output, *index));
}

std::string WholeOutput::inspect(const std::function<void()>& call) {
  std::map<std::size_t, std::string> doubted;
  std::string problem;
  std::vector<Suspects> found(tensors_.outputs.size());
  for (std::size_t k = 0; k < found.size(); ++k) {
    const Operand& output = tensors_.layout.outputs[k];
    if (output.is_sparse() || output.request == Request::kNull) continue;
    found[k] = count_suspects(tensors_.outputs[k], output, filler_);
    if (found[k].filled > 0 && must_be_written(output)) doubted[k] = bytes_of(tensors_, k);
  }
  for (std::size_t k = 0; k < found.size() && problem.empty(); ++k) {
    if (found[k].nans > 0) problem = find_stray_nan(k, found[k].nans);
  }
  if (doubted.empty() || !problem.empty()) return problem;
  operands_.restore();
  fill(other_filler_);
  call();
  for (const auto& [k, first] : doubted) {
    if (problem.empty()) problem = find_unwritten(k, first);
  }
  return problem;
}

}  // namespace opbench::harness

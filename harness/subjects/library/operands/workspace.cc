#include "harness/subjects/library/operands/workspace.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "harness/subjects/library/operands/inputs.h"
#include "harness/subjects/library/operands/patterns.h"

namespace opbench::harness {
namespace {

constexpr std::int64_t kMarginBytes = 4096;  // A tensor has this margin on each side.

constexpr std::byte kGuard{0xa5};
// A slot keeps at most this much spare memory for later cases.
constexpr std::size_t kSpareBytes = 64 << 20;

bool reads_old_values(const Operand& output) {
  return output.request == Request::kAdd || output.request == Request::kNull;
}

// This leaves out the gaps of a strided operand.
std::int64_t own_bytes(const Operand& operand) {
  return operand.is_strided() ? operand.shape.elements() * size_of(operand.dtype) : operand.bytes();
}

std::int64_t shift_of(const std::string& alignment, std::size_t position) {
  if (alignment == "mixed") return static_cast<std::int64_t>((position + 1) % 4);
  return alignment == "shifted" ? 1 : 0;
}

}  // namespace

bool Operands::carries_state() const {
  return std::ranges::any_of(tensors_.layout.outputs, [](const Operand& output) {
    return output.request == Request::kInplace || output.request == Request::kAdd;
  });
}

void Operands::restore() const {
  for (std::size_t k = 0; k < first_values_.size(); ++k) {
    if (first_values_[k] == nullptr) continue;
    std::memcpy(tensors_.outputs[k], first_values_[k],
                static_cast<std::size_t>(tensors_.layout.outputs[k].bytes()));
  }
}

void* Operands::source_of(std::size_t input) const {
  const auto twin = std::ranges::find(tensors_.outputs, tensors_.inputs[input]);
  return twin == tensors_.outputs.end() ? tensors_.inputs[input]
                                        : first_values_.begin()[twin - tensors_.outputs.begin()];
}

void Operands::set_guards(std::size_t output) const {
  auto* start = static_cast<std::byte*>(tensors_.outputs[output]);
  std::fill_n(start - kGuardBytes, kGuardBytes, kGuard);
  std::fill_n(start + tensors_.layout.outputs[output].bytes(), kGuardBytes, kGuard);
}

std::optional<std::size_t> Operands::find_overrun() const {
  const auto is_whole = [](const std::byte* guard) {
    return std::count(guard, guard + kGuardBytes, kGuard) == kGuardBytes;
  };
  for (std::size_t k = 0; k < tensors_.outputs.size(); ++k) {
    const auto* start = static_cast<const std::byte*>(tensors_.outputs[k]);
    if (!is_whole(start - kGuardBytes) || !is_whole(start + tensors_.layout.outputs[k].bytes())) {
      set_guards(k);
      return k;
    }
  }
  return std::nullopt;
}

void Workspace::Unmap::operator()(std::byte* start) const { munmap(start, bytes); }

void* Workspace::Slot::place(const Operand& operand, std::int64_t shift) {
  const auto needed = static_cast<std::size_t>(operand.bytes() + 2 * kMarginBytes);
  const std::size_t held = memory.get_deleter().bytes;
  if (held < needed || held > needed + kSpareBytes) {
    *this = {};
    void* start = mmap(nullptr, needed, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    memory = {static_cast<std::byte*>(start), {needed}};
  }
  return memory.get() + kMarginBytes + shift * size_of(operand.dtype);
}

void* Workspace::Slot::fill(const Operand& operand, std::int64_t shift, const std::string& data,
                            std::uint64_t values) {
  void* start = place(operand, shift);
  if (!content || content->dtype != operand.dtype || content->bytes() < operand.bytes() ||
      content->range.low != operand.range.low || content->range.high != operand.range.high ||
      offset != shift || seed != values || kind != data) {
    fill_input(start, operand.values(), data, values);
    content = operand;
    offset = shift;
    seed = values;
    kind = data;
  }
  return start;
}

double Workspace::bytes_for(const Layout& layout) {
  double bytes = 0;
  // A kernel may need a contiguous copy of a strided input.
  for (const Operand& input : layout.inputs) {
    bytes += static_cast<double>(input.bytes() + pattern_bytes(input, input.entries) +
                                 (input.is_strided() ? own_bytes(input) : 0));
  }
  for (const Operand& output : layout.outputs) {
    bytes += static_cast<double>(output.bytes() + pattern_bytes(output, output.entries)) *
             (reads_old_values(output) ? 2 : 1);
  }
  return bytes;
}

Operands Workspace::bind(const Layout& layout, const std::string& alignment,
                         const std::string& data, std::uint64_t seed) {
  const std::size_t input_count = layout.inputs.size();
  const auto seed_of = [&](std::size_t position) { return seed * 1'000'003 + position; };
  const auto fit = [](std::deque<Slot>& slots, std::size_t count) {
    slots.resize(std::max(slots.size(), count));
    for (std::size_t k = count; k < slots.size(); ++k) {
      if (slots[k].memory.get_deleter().bytes > kSpareBytes) slots[k] = {};
    }
  };
  fit(inputs_, input_count);
  fit(outputs_, layout.outputs.size());
  fit(first_values_,
      std::ranges::any_of(layout.outputs, reads_old_values) ? layout.outputs.size() : 0);

  Operands operands;
  Tensors& tensors = operands.tensors_ = {layout};
  const auto first_float = static_cast<std::size_t>(
      std::ranges::find_if(layout.inputs, ops::is_float, &Operand::dtype) - layout.inputs.begin());
  for (std::size_t k = 0; k < input_count; ++k) {
    const Operand& input = layout.inputs[k];
    const std::string kind = first_float < input_count && !is_float(input.dtype) ? "uniform"
                             : data == "denormal" && k > first_float             ? kHalfDenormal
                                                                                 : data;
    tensors.inputs.push_back(inputs_[k].fill(input, shift_of(alignment, k), kind, seed_of(k)));
  }
  for (std::size_t k = 0; k < layout.outputs.size(); ++k) {
    const Operand& output = layout.outputs[k];
    void* start = outputs_[k].place(output, shift_of(alignment, input_count + k));
    void* first_values = nullptr;
    if (output.request == Request::kInplace) {
      first_values = std::exchange(tensors.inputs[static_cast<std::size_t>(output.input)], start);
    } else if (reads_old_values(output)) {
      first_values = first_values_[k].fill({output.dtype, output.shape}, 0, "uniform",
                                           seed_of(input_count + k));
    } else {
      std::memset(start, 0, static_cast<std::size_t>(output.bytes()));
    }
    tensors.outputs.push_back(start);
    operands.first_values_.push_back(first_values);
    operands.set_guards(k);
  }
  add_patterns(tensors, seed_of(0));
  operands.restore();
  return operands;
}

std::int64_t bytes_moved(const Tensors& tensors) {
  const Layout& layout = tensors.layout;
  if (layout.bytes_moved > 0) return layout.bytes_moved;
  std::int64_t bytes = 0;
  std::optional<std::int64_t> sparse_bytes;
  for (std::size_t k = 0; k < layout.outputs.size(); ++k) {
    Operand output = layout.outputs[k];
    output.entries = tensors.output_pattern(k).entries();
    if (output.request != Request::kNull)
      bytes += output.bytes() + pattern_bytes(output, output.entries);
    if (output.request == Request::kAdd) bytes += output.bytes();
    if (output.is_sparse()) sparse_bytes = sparse_bytes.value_or(0) + output.bytes();
  }
  // A sparse result needs no more of an input than its own entries.
  for (const Operand& input : layout.inputs)
    bytes += std::min(own_bytes(input), sparse_bytes.value_or(input.bytes())) +
             pattern_bytes(input, input.entries);
  return bytes;
}

bool same_signature(const Layout& a, const Layout& b) {
  const auto same = [](const Operand& x, const Operand& y) {
    return x.dtype == y.dtype && x.shape == y.shape && x.request == y.request &&
           x.input == y.input && x.storage == y.storage;
  };
  return std::ranges::equal(a.inputs, b.inputs, same) &&
         std::ranges::equal(a.outputs, b.outputs, same);
}

}  // namespace opbench::harness

#pragma once

#include <memory>
#include <vector>

#include "opbench/layout.h"

namespace opbench::harness {

// The pattern of a sparse operand.
struct Indices {
  Storage storage = Storage::kDense;
  std::vector<std::int64_t> indices =
      {};  // An output's are longer than its room, to show an overrun.
  std::vector<std::int64_t> offsets = {};
  std::int64_t stored = 0;

  ops::Pattern pattern() const {
    return {storage, std::span(indices).first(static_cast<std::size_t>(stored)), offsets.data()};
  }

  bool operator==(const Indices&) const = default;
};

// A layout with its memory.
struct Tensors {
  Layout layout;
  std::vector<void*> inputs = {};
  std::vector<void*> outputs = {};
  void* stream = nullptr;  // Of the GPU, if that is where they are.
  // By input and by output. Both are empty if every operand is dense.
  std::vector<std::shared_ptr<Indices>> input_indices = {};
  std::vector<std::shared_ptr<Indices>> output_indices = {};

  bool has_sparse() const { return !input_indices.empty() || !output_indices.empty(); }
  ops::Pattern input_pattern(std::size_t k) const {
    return has_sparse() ? input_indices[k]->pattern() : ops::Pattern{};
  }
  ops::Pattern output_pattern(std::size_t k) const {
    return has_sparse() ? output_indices[k]->pattern() : ops::Pattern{};
  }
};

}  // namespace opbench::harness

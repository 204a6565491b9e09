#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "opbench/layout.h"

namespace opbench::harness {

// This is the pattern of a sparse operand, which says where its stored entries lie.
struct Indices {
  Storage storage = Storage::kDense;
  // An output's lists are longer than its room, so that an overrun shows.
  std::vector<std::int64_t> indices = {};
  std::vector<std::int64_t> offsets = {};
  std::int64_t stored = 0;

  ops::Pattern pattern() const {
    return {storage, std::span(indices).first(static_cast<std::size_t>(stored)), offsets.data()};
  }

  bool operator==(const Indices&) const = default;
};

// This joins a layout to its memory.
struct Tensors {
  Layout layout;
  std::vector<void*> inputs = {};
  std::vector<void*> outputs = {};
  void* stream = nullptr;  // It is the GPU's stream if the tensors are on a GPU.
  // These have an entry for each input and each output. Both are empty if every operand is dense.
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

#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "opbench/definition.h"
#include "opbench/sum.h"

// These options describe a kernel when it is registered.
namespace opbench {

// This is the output element that a reference is asked about.
class Element {
 public:
  Element(const Case& request, std::size_t output, std::int64_t index)
      : request_(request), output_(output), index_(index) {}

  std::size_t output() const { return output_; }
  std::int64_t index() const { return index_; }  // The index is row-major.
  std::int64_t index(std::size_t axis) const;    // Returns its index along an axis of its output.
  std::int64_t size() const { return request_.shape.elements(); }
  const Shape& shape() const { return request_.shape; }
  std::int64_t operator[](std::string_view dimension) const { return request_.sizes[dimension]; }

  // These return an input's value at this row-major index, at another, or at an index along each of
  // its axes. They throw std::out_of_range.
  Exact input(std::size_t operand) const { return input(operand, index_); }
  Exact input(std::size_t operand, std::int64_t index) const;
  Exact input(std::size_t operand, std::int64_t first, std::int64_t second,
              std::integral auto... rest) const {
    return input_at(operand, std::array{first, second, static_cast<std::int64_t>(rest)...});
  }

 private:
  Exact input_at(std::size_t operand, std::span<const std::int64_t> indices) const;

  const Case& request_;
  std::size_t output_;
  std::int64_t index_;
};

// A reference answers with a number, with a Sum, or with std::nullopt to let the element pass.
struct Answer : std::optional<Exact> {
  Answer() = default;
  Answer(std::convertible_to<std::optional<Exact>> auto number) : optional(number) {}
  Answer(Sum terms) : optional(static_cast<Exact>(terms)), sum(terms) {}

  Sum sum;
};

// A reference says what the outputs must be. `verify` checks them, as does every run.
struct Reference {
  std::function<Answer(const Element&)> value = {};  // Returns the exact value of an element.
  double max_ulp = 4;    // It bounds floats. An integer must be the value, truncated and wrapped.
  double max_error = 0;  // This absolute error passes too, for results that cancel.

  // Returns the function for Definition::reference, which is empty if `value` is.
  std::function<Definition::Reference(const Case&)> expectations() const;
};

struct ElementwiseOptions {
  Domain range = {};  // Inputs are drawn from here.
  Reference reference = {};
};

struct KernelOptions {
  int inputs = 1;
  int outputs = 1;
  // The kernel asks Call::parallel(), so it is timed in all three modes and its choice is judged.
  bool parallel = false;
  Domain range = {};                // All inputs are drawn from here, unless `ranges` is given.
  std::vector<Domain> ranges = {};  // Each input is drawn from its own range.
  // Returns the bytes that one call moves, for GB/s. By default every operand counts once.
  std::function<std::int64_t(std::int64_t elements, std::int64_t element_size)> bytes_moved = {};
  Reference reference = {};
  // A CUDA kernel gets device pointers, and must only queue work on Call::stream().
  Device device = Device::kCpu;
  bool pool = false;     // It has threads of its own, and asks Call::threads() how many to use.
  bool strided = false;  // It follows Call::stride(), so it gets strided inputs as they are.
  // The set-up may read these inputs, to pack them. All others change between calls.
  std::vector<std::size_t> constants = {};
  // Returns whether the kernel takes a shape. By default it must take any.
  std::function<bool(const Shape&)> takes = {};
  double tolerance = 0;  // See Operand::tolerance.
};

}  // namespace opbench

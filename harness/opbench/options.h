#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "opbench/definition.h"

// These options describe a kernel when it is registered.
namespace opbench {

// This is the output element that a reference is asked about.
class Element {
 public:
  Element(const Case& request, std::size_t output, std::int64_t index)
      : request_(request), output_(output), index_(index) {}

  std::size_t output() const { return output_; }
  std::int64_t index() const { return index_; }  // The index is row-major.
  std::int64_t size() const { return request_.shape.elements(); }
  const Shape& shape() const { return request_.shape; }

  // These return an input's value at this index, or at another. Both throw std::out_of_range.
  Exact input(std::size_t operand) const { return input(operand, index_); }
  Exact input(std::size_t operand, std::int64_t index) const;

 private:
  const Case& request_;
  std::size_t output_;
  std::int64_t index_;
};

// A reference says what the outputs must be. `verify` checks them, as does every run before timing.
struct Reference {
  // Returns the exact value of an element, or std::nullopt to let it pass.
  std::function<std::optional<Exact>(const Element&)> value = {};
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
};

}  // namespace opbench

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "opbench/definition.h"

// What can be said of a kernel when it is registered.
namespace opbench {

// The output element that a reference is asked about.
class Element {
 public:
  Element(const Case& request, std::size_t output, std::int64_t index)
      : request_(request), output_(output), index_(index) {}

  std::size_t output() const { return output_; }
  std::int64_t index() const { return index_; }  // Row-major.
  std::int64_t size() const { return request_.shape.elements(); }
  const Shape& shape() const { return request_.shape; }

  // An input's value at this index, or at another. Both throw std::out_of_range.
  Exact input(std::size_t operand) const { return input(operand, index_); }
  Exact input(std::size_t operand, std::int64_t index) const;

 private:
  const Case& request_;
  std::size_t output_;
  std::int64_t index_;
};

// What the outputs must be. `verify` checks them, and so does every run before it times a case.
struct Reference {
  // The exact value of an element, or std::nullopt to let it pass.
  std::function<std::optional<Exact>(const Element&)> value = {};
  double max_ulp = 4;    // Of floats. An integer is the value rounded toward zero, and wrapped.
  double max_error = 0;  // An absolute error that passes too, for results that cancel.

  // For Definition::reference. Empty if there is no value.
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
  Domain range = {};                // Inputs are drawn from here,
  std::vector<Domain> ranges = {};  // or each from its own.
  // By one call, for GB/s. By default every input and output once.
  std::function<std::int64_t(std::int64_t elements, std::int64_t element_size)> bytes_moved = {};
  Reference reference = {};
  // A CUDA kernel gets device pointers, and must only queue work on Call::stream().
  Device device = Device::kCpu;
};

}  // namespace opbench

#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

#include "opbench/ops/dtype.h"
#include "opbench/ops/shape.h"

namespace opbench::ops {

// A view is dense row-major memory that someone else owns. `data` needs only its type's alignment.
struct ConstView {
  const void* data = nullptr;
  DType dtype = DType::kFloat32;
  Shape shape;

  std::int64_t bytes() const { return shape.elements() * size_of(dtype); }
};

struct View {
  void* data = nullptr;
  DType dtype = DType::kFloat32;
  Shape shape;

  operator ConstView() const { return {data, dtype, shape}; }
};

// Returns a one-axis view of a vector, array or span.
template <class Range>
auto view(Range& range) {
  using T = std::remove_pointer_t<decltype(std::data(range))>;
  using Result = std::conditional_t<std::is_const_v<T>, ConstView, View>;
  return Result{std::data(range), dtype_of<std::remove_const_t<T>>(), {std::ssize(range)}};
}

// A Tensor is dense, and owns memory that is aligned to a cache line. It starts as zeros.
class Tensor {
 public:
  Tensor(DType dtype, const Shape& shape);

  template <Element T>
  static Tensor of(const Shape& shape, const std::vector<T>& values) {
    Tensor tensor(dtype_of<T>(), shape);
    tensor.assign(view(values));
    return tensor;
  }

  DType dtype() const { return dtype_; }
  const Shape& shape() const { return shape_; }

  // Throws Error unless T is the tensor's dtype.
  template <Element T>
  std::span<T> values() {
    require(dtype_of<T>());
    return {static_cast<T*>(data_.get()), static_cast<std::size_t>(shape_.elements())};
  }

  template <Element T>
  std::span<const T> values() const {
    require(dtype_of<T>());
    return {static_cast<const T*>(data_.get()), static_cast<std::size_t>(shape_.elements())};
  }

  operator View() & { return {data_.get(), dtype_, shape_}; }
  operator ConstView() const { return {data_.get(), dtype_, shape_}; }

 private:
  struct Release {
    void operator()(void* data) const;
  };

  void require(DType dtype) const;
  void assign(const ConstView& values);

  DType dtype_;
  Shape shape_;
  std::unique_ptr<void, Release> data_;
};

}  // namespace opbench::ops

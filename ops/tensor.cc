#include "opbench/ops/tensor.h"

#include <cstring>
#include <new>
#include <string>

#include "opbench/ops/error.h"

namespace opbench::ops {
namespace {

constexpr std::align_val_t kCacheLine{64};

}  // namespace

Tensor::Tensor(DType dtype, const Shape& shape) : dtype_(dtype), shape_(shape) {
  const auto bytes = static_cast<std::size_t>(shape.elements() * size_of(dtype));
  data_.reset(::operator new(bytes, kCacheLine));
  std::memset(data_.get(), 0, bytes);
}

void Tensor::Release::operator()(void* data) const { ::operator delete(data, kCacheLine); }

void Tensor::require(DType dtype) const {
  if (dtype != (dtype_ == DType::kBool ? DType::kUInt8 : dtype_)) {
    throw Error("the tensor holds " + std::string(name_of(dtype_)) + ", not " +
                std::string(name_of(dtype)));
  }
}

void Tensor::assign(const ConstView& values) {
  if (values.shape.elements() != shape_.elements()) {
    throw Error(to_string(values.shape) + " values do not fill shape " + to_string(shape_));
  }
  if (values.bytes() > 0) {
    std::memcpy(data_.get(), values.data, static_cast<std::size_t>(values.bytes()));
  }
}

}  // namespace opbench::ops

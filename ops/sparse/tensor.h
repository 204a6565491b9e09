#pragma once

#include <vector>

#include "opbench/ops/sparse/pattern.h"
#include "opbench/ops/tensor.h"

namespace opbench::ops::sparse {

// This tensor has any storage, and owns its memory. Making a malformed one throws Error.
class StoredTensor {
 public:
  // Makes a tensor of zeros.
  StoredTensor(DType dtype, const Shape& shape, Storage storage = Storage::kDense);
  explicit StoredTensor(Tensor dense);

  // `values` are the entries' elements one after another, in any shape.
  static StoredTensor row_sparse(const Shape& shape, std::vector<std::int64_t> rows, Tensor values);
  static StoredTensor csr(const Shape& shape, std::vector<std::int64_t> offsets,
                          std::vector<std::int64_t> columns, Tensor values);

  // A sparse copy stores the rows, or the elements, that are not all zeros of either sign.
  StoredTensor to(Storage storage) const;

  Storage storage() const { return storage_; }
  DType dtype() const { return values_.dtype(); }
  const Shape& shape() const { return shape_; }
  const std::vector<std::int64_t>& indices() const { return indices_; }
  const std::vector<std::int64_t>& offsets() const { return offsets_; }
  Pattern pattern() const { return {storage_, indices_, offsets_.data()}; }

  // These return the stored values. They throw Error unless T is the tensor's dtype.
  template <Element T>
  std::span<T> values() {
    return values_.values<T>().first(static_cast<std::size_t>(stored_elements(pattern(), shape_)));
  }

  template <Element T>
  std::span<const T> values() const {
    return values_.values<T>().first(static_cast<std::size_t>(stored_elements(pattern(), shape_)));
  }

  // These return the stored values under the whole shape, as a StoredCall takes them.
  ConstView view() const { return {ConstView(values_).data, dtype(), shape_}; }
  View view() { return {View(values_).data, dtype(), shape_}; }

 private:
  friend class Draft;

  StoredTensor(Storage storage, const Shape& shape, std::vector<std::int64_t> offsets,
               std::vector<std::int64_t> indices, Tensor values);

  Storage storage_;
  Shape shape_;
  std::vector<std::int64_t> offsets_;
  std::vector<std::int64_t> indices_;
  Tensor values_;
};

// A draft is a tensor that a kernel is yet to write. A sparse one has room for `entries` entries.
class Draft {
 public:
  Draft(DType dtype, const Shape& shape, Storage storage, std::int64_t entries);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  View view() { return tensor_.view(); }
  Room room() { return {tensor_.storage_, tensor_.indices_, tensor_.offsets_.data(), &stored_}; }

  StoredTensor finish();

 private:
  StoredTensor tensor_;
  std::int64_t stored_ = 0;
};

}  // namespace opbench::ops::sparse

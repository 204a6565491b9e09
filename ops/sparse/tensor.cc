#include "opbench/ops/sparse/tensor.h"

#include <algorithm>
#include <cstring>

#include "opbench/ops/convert.h"
#include "opbench/ops/error.h"

namespace opbench::ops::sparse {
namespace {

StoredTensor without_zeros(const ConstView& dense, Storage storage) {
  check_storage(storage, dense.shape);
  const std::int64_t width = entry_width(storage, dense.shape);
  std::vector<std::int64_t> entries;
  with_dtype(dense.dtype, [&]<class T>() {
    const auto* values = static_cast<const T*>(dense.data);
    const auto is_stored = [](T value) { return convert<NativeOf<T>>(value) != 0; };
    for (std::int64_t entry = 0, most = most_entries(storage, dense.shape); entry < most; ++entry) {
      if (std::any_of(values + entry * width, values + (entry + 1) * width, is_stored))
        entries.push_back(entry);
    }
  });

  Draft draft(dense.dtype, dense.shape, storage, std::ssize(entries));
  const Room room = draft.room();
  const std::int64_t bytes = width * size_of(dense.dtype);
  auto* to = static_cast<std::byte*>(draft.view().data);
  for (std::size_t i = 0; i < entries.size(); ++i, to += bytes) {
    std::memcpy(to, static_cast<const std::byte*>(dense.data) + entries[i] * bytes,
                static_cast<std::size_t>(bytes));
    room.indices[i] = storage == Storage::kCsr ? entries[i] % dense.shape[1] : entries[i];
  }
  for (std::int64_t row = 1; storage == Storage::kCsr && row <= dense.shape[0]; ++row)
    room.offsets[row] = std::ranges::lower_bound(entries, row * dense.shape[1]) - entries.begin();
  *room.stored = std::ssize(entries);
  return draft.finish();
}

}  // namespace

StoredTensor::StoredTensor(Storage storage, const Shape& shape, std::vector<std::int64_t> offsets,
                           std::vector<std::int64_t> indices, Tensor values)
    : storage_(storage),
      shape_(shape),
      offsets_(std::move(offsets)),
      indices_(std::move(indices)),
      values_(std::move(values)) {
  check_storage(storage, shape);
  if (storage == Storage::kCsr && std::ssize(offsets_) != shape[0] + 1) {
    throw Error("shape " + to_string(shape) + " needs " + std::to_string(shape[0] + 1) +
                " offsets, not " + std::to_string(offsets_.size()));
  }
  check_pattern(pattern(), shape);
  if (const std::int64_t needed = stored_elements(pattern(), shape);
      values_.shape().elements() != needed) {
    throw Error("the indices stand for " + std::to_string(needed) + " values, but there are " +
                std::to_string(values_.shape().elements()));
  }
}

StoredTensor::StoredTensor(DType dtype, const Shape& shape, Storage storage)
    : StoredTensor(storage, shape,
                   std::vector<std::int64_t>(storage == Storage::kCsr && shape.rank() == 2
                                                 ? static_cast<std::size_t>(shape[0]) + 1
                                                 : 0),
                   {}, Tensor(dtype, storage == Storage::kDense ? shape : Shape{0})) {}

StoredTensor::StoredTensor(Tensor dense)
    : storage_(Storage::kDense), shape_(dense.shape()), values_(std::move(dense)) {}

StoredTensor StoredTensor::row_sparse(const Shape& shape, std::vector<std::int64_t> rows,
                                      Tensor values) {
  return {Storage::kRowSparse, shape, {}, std::move(rows), std::move(values)};
}

StoredTensor StoredTensor::csr(const Shape& shape, std::vector<std::int64_t> offsets,
                               std::vector<std::int64_t> columns, Tensor values) {
  return {Storage::kCsr, shape, std::move(offsets), std::move(columns), std::move(values)};
}

StoredTensor StoredTensor::to(Storage storage) const {
  if (storage != Storage::kDense) {
    if (storage_ == Storage::kDense) return without_zeros(view(), storage);
    return to(Storage::kDense).to(storage);
  }
  StoredTensor dense(dtype(), shape_);
  if (storage_ == Storage::kDense) {
    std::memcpy(dense.view().data, view().data, static_cast<std::size_t>(view().bytes()));
  } else {
    spell_out(pattern(), shape_, view().data, size_of(dtype()), 0, shape_.elements(),
              dense.view().data);
  }
  return dense;
}

Draft::Draft(DType dtype, const Shape& shape, Storage storage, std::int64_t entries)
    : tensor_(dtype, shape, storage) {
  if (storage == Storage::kDense) return;
  tensor_.indices_.resize(static_cast<std::size_t>(entries));
  tensor_.values_ = Tensor(dtype, {entries * entry_width(storage, shape)});
}

StoredTensor Draft::finish() {
  tensor_.indices_.resize(static_cast<std::size_t>(stored_));
  return std::move(tensor_);
}

}  // namespace opbench::ops::sparse

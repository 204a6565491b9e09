#include "opbench/ops/sparse/tensor.h"

#include <cmath>

#include <gmock/gmock.h>

#include "opbench/ops/error.h"

namespace opbench::ops::sparse {
namespace {

using testing::ElementsAre;
using Indices = std::vector<std::int64_t>;

template <class T>
std::vector<T> values_of(const StoredTensor& tensor) {
  return {tensor.values<T>().begin(), tensor.values<T>().end()};
}

TEST(StoredTensor, ConvertsBetweenEveryStorage) {
  const std::vector<float> values{0, 0, 0, 5, -0.0F, 7, 0, 0, 0, 0, 9, 0};
  const StoredTensor dense(Tensor::of<float>({4, 3}, values));
  const StoredTensor rows = dense.to(Storage::kRowSparse);
  EXPECT_THAT(rows.indices(), ElementsAre(1, 3));
  EXPECT_THAT(values_of<float>(rows), ElementsAre(5, 0, 7, 0, 9, 0));
  const StoredTensor csr = rows.to(Storage::kCsr);
  EXPECT_THAT(csr.offsets(), ElementsAre(0, 0, 2, 2, 3));
  EXPECT_THAT(csr.indices(), ElementsAre(0, 2, 1));
  EXPECT_THAT(values_of<float>(csr), ElementsAre(5, 7, 9));
  EXPECT_EQ(values_of<float>(csr.to(Storage::kDense)), values);
  EXPECT_EQ(find_stored(csr.pattern(), csr.shape(), 10), 2);
  EXPECT_EQ(find_stored(csr.pattern(), csr.shape(), 4), -1);
  EXPECT_EQ(element_at(csr.pattern(), csr.shape(), 2), 10);
  EXPECT_EQ(StoredTensor(Tensor::of<float>({1, 2}, {0, NAN})).to(Storage::kCsr).indices(),
            Indices{1});
}

TEST(StoredTensor, AMalformedOneIsRefusedWithThePosition) {
  const auto rows = [](const Indices& indices, std::int64_t values) {
    return [=] { StoredTensor::row_sparse({5, 2}, indices, Tensor(DType::kInt8, {values})); };
  };
  const auto csr = [](const Indices& offsets, const Indices& columns) {
    return [=] {
      StoredTensor::csr({2, 4}, offsets, columns, Tensor(DType::kInt8, {std::ssize(columns)}));
    };
  };
  const std::vector<std::pair<std::function<void()>, std::string>> errors{
      {rows({0, 3, 2}, 6), "row 2 at position 2 comes after 3"},
      {rows({1, 1}, 4), "row 1 at position 1 is repeated"},
      {rows({1, 5}, 4), "row 5 at position 1 is out of range"},
      {rows({-1}, 2), "row -1 at position 0 is out of range"},
      {rows({1}, 3), "stand for 2 values, but there are 3"},
      {csr({0, 1, 3}, {3, 2, 1}), "column 1 at position 2 comes after 2"},
      {csr({0, 1, 2}, {3, 4}), "column 4 at position 1 is out of range"},
      {csr({0, 9, 2}, {0, 1}), "offset 2 at position 2 is less"},
      {csr({1, 1, 2}, {0, 1}), "offset 1 at position 0 must be 0"},
      {csr({0, 1, 3}, {0, 1}), "must be the number of columns stored, 2"},
      {csr({0, 1}, {0}), "needs 3 offsets, not 2"},
      {[] {
         StoredTensor(DType::kInt8, {2, 3, 4}).to(Storage::kCsr);
       },
       "csr needs two axes, but shape 2x3x4 has 3"}};
  for (const auto& [make, message] : errors)
    EXPECT_THAT(make, testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
}

}  // namespace
}  // namespace opbench::ops::sparse

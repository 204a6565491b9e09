#include "opbench/ops/tensor.h"

#include <gmock/gmock.h>

#include "opbench/ops/error.h"

namespace opbench::ops {
namespace {

TEST(Shape, CountsInSixtyFourBitsAndRefusesWhatOverflows) {
  EXPECT_EQ((Shape{1 << 20, 1 << 20}).elements(), std::int64_t{1} << 40);
  EXPECT_EQ((Shape{3, 0, 2}).elements(), 0);
  EXPECT_EQ(Shape().elements(), 1);
  EXPECT_THROW((Shape{1 << 30, 0, 1 << 30}), Error);
  EXPECT_THROW((Shape{2, -1}), Error);
  EXPECT_THROW((Shape{1, 1, 1, 1, 1, 1, 1, 1, 1}), Error);
}

TEST(Tensor, StartsAsZerosAndGuardsItsDtype) {
  Tensor tensor(DType::kInt32, {2, 2});
  EXPECT_THAT(
      std::vector(tensor.values<std::int32_t>().begin(), tensor.values<std::int32_t>().end()),
      testing::ElementsAre(0, 0, 0, 0));
  EXPECT_THROW(tensor.values<float>(), Error);
  EXPECT_THROW(Tensor::of<float>({2, 2}, {1, 2, 3}), Error);
}

}  // namespace
}  // namespace opbench::ops

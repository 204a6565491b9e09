#include "opbench/ops/ops.h"

#include <cmath>

#include <gmock/gmock.h>

namespace opbench::ops {
namespace {

using testing::ElementsAre;
using testing::IsNan;

template <class T>
std::vector<T> apply(const char* op, const std::vector<std::vector<T>>& inputs,
                     const std::vector<Scalar>& scalars = {}) {
  std::vector<ConstView> views;
  for (const std::vector<T>& input : inputs) views.push_back(view(input));
  std::vector<T> result(inputs[0].size());
  forward(Engine({Mode::kNever}), op, views, {view(result)}, scalars);
  return result;
}

TEST(Ops, RealsFollowIeeeAndNumpy) {
  EXPECT_THAT(apply<float>("relu", {{-1, 2, NAN}}), ElementsAre(0, 2, IsNan()));
  EXPECT_THAT(apply<float>("maximum", {{NAN, 1}, {1, NAN}}), ElementsAre(IsNan(), IsNan()));
  EXPECT_THAT(apply<float>("mod", {{-7, 7, 1, 0x1p100F}, {2, -2, 0, 3}}),
              ElementsAre(1, -1, IsNan(), 1));
  EXPECT_THAT(apply<double>("round", {{2.5, -0.5, 0.49999999999999994}}), ElementsAre(3, -1, 0));
  EXPECT_THAT(apply<double>("rint", {{2.5, 3.5}}), ElementsAre(2, 4));
  EXPECT_THAT(apply<float>("softrelu", {{1e30F, -200}}), ElementsAre(1e30F, 0));
}

TEST(Ops, IntegersWrapTruncateAndSaturate) {
  using Int = std::int32_t;
  EXPECT_THAT(apply<Int>("div", {{-7, 5, INT32_MIN}, {2, 0, -1}}), ElementsAre(-3, 0, INT32_MIN));
  EXPECT_THAT(apply<std::int64_t>("mod", {{-7, 5, INT64_MIN}, {2, 0, -1}}), ElementsAre(1, 0, 0));
  EXPECT_THAT(apply<std::int8_t>("power", {{3, 2, -1, 0}, {5, -1, -3, -1}}),
              ElementsAre(-13, 0, -1, 127));
  EXPECT_THAT(apply<Int>("cbrt", {{27, 26, -64}}), ElementsAre(3, 2, -4));
  EXPECT_THAT(apply<Int>("gamma", {{6, 13, 14, -1}}), ElementsAre(120, 479001600, INT32_MAX, 0));
}

TEST(Ops, ScalarsAreConvertedUnlessTheyPromote) {
  EXPECT_THAT(apply<std::int8_t>("add_scalar", {{1}}, {2.9}), ElementsAre(3));
  EXPECT_THAT(apply<std::int8_t>("power_scalar", {{2, -1}}, {201}), ElementsAre(0, -1));
  const std::vector<std::int32_t> x{3};
  std::vector<double> y(1);
  forward(Engine(), "mul_scalar", {view(x)}, {view(y)}, {0.5});
  EXPECT_EQ(y[0], 1.5);
  EXPECT_EQ(static_cast<float>(apply<Float16>("mul_scalar", {{Float16(1024.0F)}}, {0x1p-30})[0]),
            0x1p-20F);
}

TEST(Ops, IntegersAreComparedWithAScalarsOwnValue) {
  EXPECT_THAT(apply<std::uint8_t>("clip", {{3, 255}}, {0, 256}), ElementsAre(3, 255));
  EXPECT_THAT(apply<std::uint8_t>("maximum_scalar", {{3}}, {300}), ElementsAre(255));
  EXPECT_THAT(apply<std::int32_t>("less_scalar", {{0, 1}}, {0.001}), ElementsAre(1, 0));
  EXPECT_THAT(apply<std::int64_t>("less_scalar", {{INT64_MAX}}, {0x1p63}), ElementsAre(1));
  EXPECT_THAT(apply<std::int64_t>("maximum_scalar", {{INT64_MAX - 1, -1}}, {0.5}),
              ElementsAre(INT64_MAX - 1, 0));
}

TEST(Ops, SixteenBitFloatsKeepAScalarInFloat32) {
  EXPECT_EQ(static_cast<float>(apply<Float16>("div_scalar", {{Float16(1000.0F)}}, {65536})[0]),
            1000.0F / 65536);
}

TEST(Ops, EachGradientHasItsOwnRequest) {
  std::vector<float> g{1, 2};
  const std::vector<float> a{3, 4};
  const std::vector<float> b{5, 6};
  std::vector<float> other{100, 200};
  backward(Engine(), "mul", {view(g), view(a), view(b)},
           {{view(other), Request::kAdd}, {View{}, Request::kNull}});
  EXPECT_THAT(other, ElementsAre(105, 212));
  backward(Engine(), "mul", {view(g), view(a), view(b)},
           {{view(g), Request::kInplace}, view(other)});
  EXPECT_THAT(g, ElementsAre(5, 12));
  EXPECT_THAT(other, ElementsAre(3, 8));
}

TEST(Ops, SixteenBitFloatsRoundOnceUnderAdd) {
  // The product alone would round to 1, and the sum then tie down to 2048.
  const std::vector a{Float16(1 + 0x1p-10F)};
  const std::vector b{Float16(1 - 0x1p-11F)};
  std::vector sum{Float16(2048.0F)};
  forward(Engine(), "mul", {view(a), view(b)}, {{view(sum), Request::kAdd}});
  EXPECT_EQ(static_cast<float>(sum[0]), 2050);
}

TEST(Ops, MxnetsNamesAreAliases) {
  EXPECT_EQ(find_operator("_grad_add").info.name, "add");
  EXPECT_EQ(find_operator("SliceChannel").info.name, "split");
  for (const Operator* op : catalog()) {
    EXPECT_EQ(&find_operator(op->info.name), op);
    for (const std::string_view alias : aliases_of(*op))
      EXPECT_EQ(&find_operator(alias), op) << alias;
  }
}

TEST(Ops, ABadCallNamesTheValuesAndWritesNothing) {
  std::vector<float> memory(12, 7);
  const auto at = [&](std::size_t offset, const Shape& shape, DType dtype = DType::kFloat32) {
    return View{&memory[offset], dtype, shape};
  };
  const auto expect = [&](const char* op, const std::vector<ConstView>& inputs,
                          const std::vector<Output>& outputs, const std::string& message,
                          const std::vector<Scalar>& scalars = {}) {
    EXPECT_THAT([&] { forward(Engine(), op, inputs, outputs, scalars); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
    EXPECT_THAT(memory, testing::Each(7));
  };
  expect("add", {at(0, {2, 3}), at(0, {3, 2})}, {at(6, {2, 3})},
         "add: input 1 has shape 3x2, but must have 2x3");
  expect("add", {at(0, {2}), at(0, {2}, DType::kInt32)}, {at(6, {2})},
         "add: input 1 is int32, but must be float32");
  expect("add", {at(0, {2})}, {at(6, {2})}, "add: takes 2 inputs, not 1");
  expect("negative", {at(0, {4})}, {at(1, {4})},
         "negative: output 0 partly overlaps input 0 (12 bytes)");
  expect("negative", {at(0, {4})}, {{at(4, {4}), Request::kInplace}}, "is none of the inputs");
  expect("clip", {at(0, {4})}, {at(4, {4})}, "clip: takes the scalars (low, high), but got 0");
  expect("broadcast_mul", {at(0, {2, 3}), at(0, {2})}, {at(6, {2, 3})},
         "broadcast_mul: shapes 2x3 and 2 do not broadcast");
  expect("broadcast_mul", {at(0, {2, 3}), at(6, {3})}, {at(6, {2, 3})}, "partly overlaps input 1");
  expect("split", {at(0, {2, 3})}, {at(6, {2, 1}), at(8, {2, 1})},
         "split: axis 1 of shape 2x3 has extent 3, which does not divide into 2", {1});
  expect("split", {at(0, {2, 3})}, {at(6, {2, 3})}, "has no axis 2", {2});
  expect("split", {at(0, {4})}, {at(6, {2}), at(7, {2})}, "outputs must be apart", {0});
  expect("add_n", {}, {at(0, {2})}, "add_n: takes 1 input, not 0");
  expect("sgd_mom_update", {at(0, {2}, DType::kInt8)}, {}, "does not run on int8");
  expect("rleu", {}, {}, "\"rleu\" is unknown");
}

}  // namespace
}  // namespace opbench::ops

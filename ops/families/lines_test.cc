#include <cmath>
#include <cstring>
#include <random>

#include <gmock/gmock.h>

#include "opbench/ops/convert.h"
#include "opbench/ops/families/stages.h"
#include "opbench/ops/ops.h"

namespace opbench::ops {
namespace {

// Returns the bytes of every output. Tensors start `offset` elements into their memory.
std::string results_of(const Engine& engine, const Operator& op, Pass pass, DType dtype,
                       const Shape& shape, const std::vector<Scalar>& scalars,
                       std::int64_t offset) {
  const lines::Shapes shapes = lines::shapes_of(op, pass, shape, scalars);
  std::vector<Tensor> memory;
  const auto place = [&](DType type, const Shape& extents) {
    void* start = View(memory.emplace_back(type, Shape{extents.elements() + offset})).data;
    return View{advance(start, offset * size_of(type)), type, extents};
  };
  std::minstd_rand random;
  std::vector<ConstView> inputs;
  for (const Shape& extents : shapes.inputs) {
    const View input = place(dtype, extents);
    with_dtype(dtype, [&]<class T>() {
      std::generate_n(static_cast<T*>(input.data), extents.elements(), [&] {
        return convert<T>(std::uniform_real_distribution(-2.0, 2.0)(random));
      });
    });
    inputs.push_back(input);
  }
  std::vector<Output> outputs;
  for (const Shape& extents : shapes.outputs)
    outputs.emplace_back(
        place(pass == Pass::kForward ? result_dtype(op, dtype, scalars) : dtype, extents));
  plan(engine, op, {pass, inputs, outputs, scalars}).run();
  std::string bytes;
  for (const Output& output : outputs)
    bytes.append(static_cast<const char*>(output.data),
                 static_cast<std::size_t>(ConstView(output).bytes()));
  return bytes;
}

TEST(Lines, NoBitDependsOnTheThreadsOrTheAddress) {
  const Engine serial({Mode::kNever});
  const std::vector<std::pair<Shape, int>> cuts{
      {{300, 13}, 1}, {{2, 9001}, 1}, {{150, 270}, 0}, {{90, 5, 3}, 1}};
  for (const Operator* op : catalog()) {
    if (op->family != Family::kLines) continue;
    for (int threads = 2; const auto& [shape, axis] : cuts) {
      const auto scalars = op->info.name == "layer_norm" ? std::vector<Scalar>{1, 1e-5}
                                                         : std::vector<Scalar>{axis, 1};
      const Engine parallel({Mode::kAlways, ++threads});
      for (const Pass pass : {Pass::kForward, Pass::kBackward}) {
        for (const DType dtype : {DType::kFloat16, DType::kFloat32}) {
          EXPECT_TRUE(results_of(serial, *op, pass, dtype, shape, scalars, 0) ==
                      results_of(parallel, *op, pass, dtype, shape, scalars, 3))
              << op->info.name << " on " << to_string(shape) << " in " << name_of(dtype);
        }
      }
    }
  }
}

TEST(Lines, ALongSumDoesNotSwallowItsSmallTerms) {
  constexpr std::int64_t kLength = 1 << 18;
  Tensor x(DType::kFloat32, {kLength});
  Tensor y(DType::kFloat32, {kLength});
  std::fill_n(x.values<float>().begin() + 64, kLength - 64, -17.0F);
  forward(Engine(), "softmax", {x}, {y}, {-1, 1});
  EXPECT_NEAR(y.values<float>()[0] * (64 + (kLength - 64) * std::exp(-17.0)), 1, 2e-5);
}

template <class T>
std::vector<T> normalised(std::size_t length, T even, T odd, double eps) {
  std::vector<T> x(length, even);
  for (std::size_t i = 1; i < length; i += 2) x[i] = odd;
  std::vector<T> gamma(length, 1);
  std::vector<T> beta(length, 0);
  std::vector<T> y(length);
  forward(Engine(), "layer_norm", {view(x), view(gamma), view(beta)}, {view(y)}, {1, eps});
  return {y[0], y[1]};
}

TEST(Lines, LayerNormDependsNeitherOnTheMeanNorOnTheScale) {
  for (const float value : {7.3F, 1e-30F, 3e38F})
    EXPECT_THAT(normalised(768, value, value, 1e-12), testing::Each(0)) << value;
  const auto is_unit = testing::Pointwise(testing::FloatNear(1e-6F), {1.0F, -1.0F});
  EXPECT_THAT(normalised(1024, 10000.001F, 10000.0F, 0), is_unit);
  for (const float size : {1e-30F, 1e18F, 3e38F})
    EXPECT_THAT(normalised(1024, size, -size, 0), is_unit) << size;
  EXPECT_THAT(normalised(1024, 1e308, -1e308, 1e-5),
              testing::Pointwise(testing::DoubleNear(1e-14), {1.0, -1.0}));
}

TEST(Lines, AMeanFitsWhereItsTotalDoesNot) {
  for (const Shape& shape : {Shape{100, 1}, Shape{100, 9}, Shape{100'000, 1}}) {
    Tensor x(DType::kFloat32, shape);
    Tensor y(DType::kFloat32, {1, shape[1]});
    std::ranges::fill(x.values<float>(), 1e38F);
    forward(Engine(), "mean", {x}, {y}, {0, 1});
    EXPECT_THAT(y.values<float>(), testing::Each(testing::FloatNear(1e38F, 1e33F)));
  }
}

TEST(Lines, AnEmptyLineSumsToZeroAndHasNoMax) {
  const Tensor empty(DType::kFloat32, {2, 0});
  auto y = Tensor::of<float>({2, 1}, {7, 7});
  EXPECT_THAT(
      [&] {
        forward(Engine(), "max", {empty}, {y}, {-1, 1});
      },
      testing::ThrowsMessage<Error>(testing::HasSubstr("no elements along the axes")));
  forward(Engine(), "sum", {empty}, {y}, {-1, 1});
  EXPECT_THAT(y.values<float>(), testing::Each(0));
}

TEST(Lines, ABadCallNamesTheValues) {
  Tensor square(DType::kFloat32, {2, 2});
  Tensor wide(DType::kFloat32, {2, 3});
  const auto says = [](const char* text) {
    return testing::ThrowsMessage<Error>(testing::HasSubstr(text));
  };
  EXPECT_THAT([&] { forward(Engine(), "sum", {wide}, {square}, {1, 1}); }, says("must have 2x1"));
  EXPECT_THAT([&] { forward(Engine(), "sum", {wide}, {square}, {0, 2}); }, says("from 1 to 1"));
  EXPECT_THAT(
      [&] {
        forward(Engine(), "transpose", {square}, {square}, {0, 1});
      },
      says("cannot work in place"));
  EXPECT_THAT(
      [&] {
        forward(Engine(), "matmul", {wide, square}, {square});
      },
      says("2x3 and 2x2 do not multiply"));
}

}  // namespace
}  // namespace opbench::ops

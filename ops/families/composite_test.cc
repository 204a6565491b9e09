#include <cmath>
#include <numeric>

#include <gmock/gmock.h>

#include "opbench/ops/ops.h"

namespace opbench::ops {
namespace {

using testing::ElementsAre;
using Floats = std::vector<float>;

constexpr float kGuard = 12345;

// A slice is a tensor that starts one element into its memory, between two guards. It holds small
// integers, so that sums are exact in any order.
struct Slice {
  Slice(const Shape& extents, int seed)
      : shape(extents), memory(static_cast<std::size_t>(shape.elements()) + 2, kGuard) {
    for (std::int64_t i = 0; i < shape.elements(); ++i)
      at(i) = static_cast<float>((i * 7 + seed) % 11 - 5);
  }

  float& at(std::int64_t index) { return memory[static_cast<std::size_t>(index) + 1]; }
  float& at(std::int64_t m, std::int64_t k, std::int64_t l) {
    return at((m % shape[0] * shape[1] + k % shape[1]) * shape[2] + l % shape[2]);
  }
  View view() { return {&at(0), DType::kFloat32, shape}; }

  Shape shape;
  Floats memory;
};

std::vector<Engine> engines() {
  std::vector<Engine> all{Engine({Mode::kAlways, 3})};
  for (const Isa isa : runnable_isas()) all.emplace_back(Settings{Mode::kNever, 1, isa});
  return all;
}

void check_broadcast(const Engine& engine, const Shape& left, const Shape& right) {
  SCOPED_TRACE(to_string(left) + " with " + to_string(right));
  const Shape shape = broadcast_shape(left, right);
  Slice a(left, 1);
  Slice b(right, 2);
  Slice g(shape, 3);
  std::array actual{Slice(shape, 4), Slice(left, 5), Slice(right, 6)};
  std::array expected = actual;
  for (std::int64_t i = 0; i < right.elements(); ++i) expected[2].at(i) = 0;
  for (std::int64_t i = 0; i < shape.elements(); ++i) {
    const std::int64_t m = i / shape[2] / shape[1];
    const std::int64_t k = i / shape[2] % shape[1];
    const std::int64_t l = i % shape[2];
    expected[0].at(i) = a.at(m, k, l) - b.at(m, k, l);
    expected[1].at(m, k, l) += g.at(i) * b.at(m, k, l);
    expected[2].at(m, k, l) += g.at(i) * a.at(m, k, l);
  }
  forward(engine, "broadcast_sub", {a.view(), b.view()}, {actual[0].view()});
  backward(engine, "broadcast_mul", {g.view(), a.view(), b.view()},
           {{actual[1].view(), Request::kAdd}, actual[2].view()});
  for (std::size_t k = 0; k < actual.size(); ++k)
    ASSERT_EQ(actual[k].memory, expected[k].memory) << k;
}

TEST(Broadcast, OnSlicesWithEveryAxisOfEitherSideStretched) {
  for (const Engine& engine : engines()) {
    for (const std::int64_t last : {0, 2, 3, 4, 6, 10, 601}) {
      const auto stretched = [&](int axes) {
        return Shape{(axes & 4) != 0 ? 1 : 5, (axes & 2) != 0 ? 1 : 7, (axes & 1) != 0 ? 1 : last};
      };
      for (int axes = 0; axes < 64; ++axes)
        check_broadcast(engine, stretched(axes / 8), stretched(axes % 8));
    }
  }
}

// Three threads start in the middle of a row, and the last tile of each span is short.
TEST(Broadcast, WithShortRowsThatComeRoundOften) {
  for (const Engine& engine : engines()) {
    for (const std::int64_t last : {3, 16, 50, 127}) {
      check_broadcast(engine, {4, 203, last}, {4, 1, last});
      check_broadcast(engine, {1, 1, last}, {4, 203, last});
      check_broadcast(engine, {2, last, 333}, {2, last, 1});
    }
  }
}

TEST(Broadcast, LargeEnoughToBypassTheCaches) {
  constexpr std::int64_t kCount = kStreamingBytes / 2 / sizeof(float);
  Floats a(kCount);
  std::iota(a.begin(), a.end(), 0.0F);
  for (const std::int64_t last : {16, 256}) {
    const Shape shape{4, kCount / 4 / last, last};
    Tensor out(DType::kFloat32, shape);
    const View result = out;
    forward(Engine({Mode::kAlways, 3}), "broadcast_sub",
            {{a.data(), DType::kFloat32, shape}, {a.data(), DType::kFloat32, {4, 1, last}}},
            {result});
    std::int64_t wrong = 0;
    for (std::int64_t i = 0; i < kCount; ++i) {
      const std::int64_t expected = i - (i / (kCount / 4) * last + i % last);
      wrong += static_cast<const float*>(result.data)[i] == static_cast<float>(expected) ? 0 : 1;
    }
    EXPECT_EQ(wrong, 0) << last;
  }
}

TEST(Broadcast, SumsDoNotDependOnTheThreads) {
  Floats g(std::size_t{40} * 50 * 33);
  for (std::size_t i = 0; i < g.size(); ++i) g[i] = std::sin(static_cast<float>(i));
  const auto sums = [&](int threads) {
    Floats da(std::size_t{50} * 33);
    Floats db(40);
    backward(
        Engine({Mode::kAlways, threads}), "broadcast_add",
        {{g.data(), DType::kFloat32, {40, 50, 33}}},
        {View{da.data(), DType::kFloat32, {50, 33}}, View{db.data(), DType::kFloat32, {40, 1, 1}}});
    return std::pair(da, db);
  };
  for (const int threads : {2, 3, 7}) EXPECT_EQ(sums(threads), sums(1));
}

TEST(Broadcast, AGradientMayOverwriteWhatTheOtherNeeds) {
  Floats g{1, 2, 3, 4};
  const Floats a{1, 1, 2, 2};
  Floats b{10, 20};
  const View matrix{g.data(), DType::kFloat32, {2, 2}};
  backward(Engine(), "broadcast_mul", {matrix, {a.data(), DType::kFloat32, {2, 2}}, view(b)},
           {{matrix, Request::kInplace}, {view(b), Request::kInplace}});
  EXPECT_THAT(g, ElementsAre(10, 40, 30, 80));
  EXPECT_THAT(b, ElementsAre(7, 10));
}

void check_add_n(const Engine& engine, int count, std::size_t target, Request request) {
  std::vector<Slice> tensors;
  for (int k = 0; k <= count; ++k) tensors.emplace_back(Shape{1100}, k);
  Slice expected = tensors[target];
  std::vector<ConstView> inputs;
  for (std::int64_t i = 0; request != Request::kAdd && i < 1100; ++i) expected.at(i) = 0;
  for (std::size_t k = 0; k + 1 < tensors.size(); ++k) {
    inputs.push_back(tensors[k].view());
    for (std::int64_t i = 0; i < 1100; ++i) expected.at(i) += tensors[k].at(i);
  }
  forward(engine, "add_n", inputs, {{tensors[target].view(), request}});
  ASSERT_EQ(tensors[target].memory, expected.memory) << count << " inputs, output " << target;
}

TEST(AddN, OfOneToNineInputsIntoEachOfThemOrApart) {
  for (const Engine& engine : engines()) {
    for (int count = 1; count <= 9; ++count) {
      for (int target = 0; target <= count; ++target) {
        check_add_n(engine, count, static_cast<std::size_t>(target),
                    target < count ? Request::kInplace : Request::kWrite);
        check_add_n(engine, count, static_cast<std::size_t>(target), Request::kAdd);
      }
    }
  }
}

TEST(AddN, BackwardHandsOnTheGradientAsItWas) {
  Floats g{1, 2};
  Floats written{9, 9};
  Floats left{9, 9};
  backward(Engine(), "add_n", {view(g)},
           {{view(g), Request::kAdd}, view(written), {view(left), Request::kNull}});
  EXPECT_THAT(g, ElementsAre(2, 4));
  EXPECT_THAT(written, ElementsAre(1, 2));
  EXPECT_THAT(left, ElementsAre(9, 9));
}

TEST(Split, DealsOutEachAxisAndConcatenatesBack) {
  for (const Engine& engine : engines()) {
    for (const int axis : {0, 1, -1}) {
      Slice whole({6, 9, 21}, 0);
      std::iota(&whole.at(0), &whole.at(whole.shape.elements()), 0.0F);
      std::vector slices(3, Slice(slice_shape(whole.shape, axis, 3), 1));
      forward(engine, "split", {whole.view()},
              {slices[0].view(), slices[1].view(), slices[2].view()}, {axis});
      EXPECT_EQ(slices[2].at(1, 2, 3),
                whole.at(axis == 0 ? 5 : 1, axis == 1 ? 8 : 2, axis == -1 ? 17 : 3));
      EXPECT_EQ(slices[2].memory.back(), kGuard);
      Slice joined(whole.shape, 2);
      backward(engine, "split", {slices[0].view(), slices[1].view(), slices[2].view()},
               {joined.view()}, {axis});
      EXPECT_EQ(joined.memory, whole.memory);
    }
  }
}

TEST(Arange, CountsAndWraps) {
  for (const Engine& engine : engines()) {
    std::vector<std::int8_t> values(3001, 1);
    forward(engine, "arange", {}, {{view(values), Request::kAdd}});
    for (std::size_t i = 0; i < values.size(); ++i)
      ASSERT_EQ(values[i], static_cast<std::int8_t>(i + 1));
  }
}

TEST(EmptyTensors, WorkInEveryFamily) {
  const View none{nullptr, DType::kFloat32, {2, 0}};
  const View half{nullptr, DType::kFloat32, {1, 0}};
  for (const Engine& engine : engines()) {
    EXPECT_NO_THROW(forward(engine, "add_n", {none, none}, {none}));
    EXPECT_NO_THROW(forward(engine, "arange", {}, {none}));
    EXPECT_NO_THROW(forward(engine, "split", {none}, {half, half}, {0}));
    EXPECT_NO_THROW(backward(engine, "div", {none, none, none}, {none, none}));
  }
}

}  // namespace
}  // namespace opbench::ops

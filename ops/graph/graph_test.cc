#include "opbench/ops/graph/graph.h"

#include <cmath>
#include <cstring>

#include <gmock/gmock.h>

#include "opbench/ops/convert.h"

namespace opbench::ops {
namespace {

using testing::ElementsAre;

const Engine& engine() {
  static const Engine serial({.mode = Mode::kNever});
  return serial;
}

Graph pow_then_mul(const Scalar& p, const Scalar& m) {
  Graph graph;
  graph.output(graph.apply("mul_scalar", {graph.apply("power_scalar", {graph.input()}, {p})}, {m}));
  return graph;
}

std::vector<std::string_view> names_in(const Graph& graph) {
  std::vector<std::string_view> names;
  for (const Graph::Node& node : graph.nodes())
    names.push_back(node.op == nullptr ? "input" : node.op->info.name);
  return names;
}

Tensor ramp(DType dtype) {
  Tensor tensor(dtype, {700});
  with_dtype(dtype, [&]<class T>() {
    for (double x = -20; T & value : tensor.values<T>())
      value = convert<T>(dtype == DType::kBool ? (x += 0.3) > 0 : x += 0.3);
  });
  return tensor;
}

std::string bytes_of(const ConstView& tensor) {
  return {static_cast<const char*>(tensor.data), static_cast<std::size_t>(tensor.bytes())};
}

TEST(Fusion, ThePromotionTable) {
  const auto results = [](DType input) {
    std::vector<std::string_view> names;
    for (const auto& scalars : std::vector<std::vector<Scalar>>{{2, 3}, {2.0, 3}, {2, 3.0}})
      names.push_back(name_of(result_dtype(find_operator("pow_mul_scalar"), input, scalars)));
    return names;
  };
  for (const DType dtype : kDTypes) {
    const std::string_view real = is_float(dtype) ? name_of(dtype) : "float64";
    EXPECT_THAT(results(dtype), ElementsAre(name_of(dtype), real, real));
  }
  EXPECT_THAT(results(DType::kBool), ElementsAre("int64", "float64", "float64"));
}

TEST(Fusion, FusedAndUnfusedGiveTheSameBitsAndLeaveTheInput) {
  for (std::size_t type = 0; type < kDTypeNames.size(); ++type) {
    const auto dtype = static_cast<DType>(type);
    const Tensor input = ramp(dtype);
    for (const Scalar p : {Scalar(2), Scalar(3), Scalar(-1), Scalar(0), Scalar(301), Scalar(2.0),
                           Scalar(0.5), Scalar(1.0 / 3)}) {
      for (const Scalar m : {Scalar(3), Scalar(-1000), Scalar(1e-7)}) {
        const Graph graph = pow_then_mul(p, m);
        const DType result = result_dtype(find_operator("pow_mul_scalar"), dtype, std::array{p, m});
        for (const Request request : {Request::kWrite, Request::kAdd, Request::kNull}) {
          Tensor unfused = ramp(result);
          Tensor fused = ramp(result);
          GraphPlan(engine(), graph, {input}, {{unfused, request}}).run();
          GraphPlan(engine(), fuse(graph), {input}, {{fused, request}}).run();
          EXPECT_TRUE(bytes_of(fused) == bytes_of(unfused))
              << name_of(dtype) << ' ' << p.real() << ' ' << m.real();
          EXPECT_TRUE(request != Request::kNull || bytes_of(fused) == bytes_of(ramp(result)));
        }
      }
    }
    EXPECT_TRUE(bytes_of(input) == bytes_of(ramp(dtype)));
  }
}

TEST(Fusion, ScalarsKeepTheirPrecisionAndType) {
  const Graph fused = fuse(pow_then_mul(1.0 / 3, 1e-7));
  ASSERT_THAT(names_in(fused), ElementsAre("input", "pow_mul_scalar"));
  EXPECT_EQ(fused.nodes()[1].scalars[0].real(), 1.0 / 3);
  EXPECT_EQ(fused.nodes()[1].scalars[1].real(), 1e-7);
  const std::vector<std::int32_t> x{1000000007};
  std::vector<double> y(1);
  GraphPlan(engine(), fused, {view(x)}, {view(y)}).run();
  EXPECT_DOUBLE_EQ(y[0], std::pow(1000000007, 1.0 / 3) * 1e-7);
  EXPECT_TRUE(fuse(pow_then_mul(2, 2.0)).nodes()[1].scalars[0].is_integer());
}

TEST(Fusion, APowerThatIsUsedAgainStays) {
  for (const bool is_output : {true, false}) {
    Graph graph = pow_then_mul(2, 3);
    graph.output(is_output ? 1 : graph.apply("negative", {1}));
    EXPECT_EQ(names_in(fuse(graph)), names_in(graph));
  }
  Graph twice = pow_then_mul(2, 3);
  twice.output(twice.apply("_MulScalar", {twice.apply("_power_scalar", {2}, {3})}, {4}));
  EXPECT_THAT(names_in(fuse(twice)), ElementsAre("input", "pow_mul_scalar", "pow_mul_scalar"));
}

TEST(Fusion, InPlaceWorksUnlessTheDtypeChanges) {
  for (const Graph& graph : {pow_then_mul(2, 3), fuse(pow_then_mul(2, 3))}) {
    std::vector<std::int8_t> x{2, 7};
    GraphPlan(engine(), graph, {view(x)}, {{view(x), Request::kInplace}}).run();
    EXPECT_THAT(x, ElementsAre(12, -109));
  }
  std::vector<std::int64_t> x{2};
  EXPECT_THAT(
      [&] {
        forward(engine(), "pow_mul_scalar", {view(x)}, {{view(x), Request::kInplace}}, {2, 0.5});
      },
      testing::ThrowsMessage<Error>(
          testing::HasSubstr("cannot work in place: an input of int64 gives float64")));
}

TEST(Fusion, OnlyThreeOperatorsTakeBool) {
  std::vector<std::string_view> names;
  for (const Operator* op : catalog()) {
    if (op->kernel(Pass::kForward, DType::kBool).exists()) names.push_back(op->info.name);
  }
  EXPECT_THAT(names, testing::UnorderedElementsAre("mul_scalar", "power_scalar", "pow_mul_scalar"));
}

TEST(Graph, OutputsMayBeUsedAgainAndMayReplaceInputs) {
  Graph graph;
  const auto a = graph.input();
  const auto b = graph.input();
  const auto negated = graph.apply("negative", {a});
  const auto sum = graph.apply("broadcast_add", {a, b});
  graph.output(negated);
  graph.output(sum);
  graph.output(graph.apply("mul", {sum, a}));
  std::vector<float> x{1, 2};
  const std::vector<float> y{10};
  std::vector<float> sums{100, 100};
  std::vector<float> products(2);
  GraphPlan(engine(), graph, {view(x), view(y)},
            {{view(x), Request::kInplace}, {view(sums), Request::kAdd}, view(products)})
      .run();
  EXPECT_THAT(x, ElementsAre(-1, -2));
  EXPECT_THAT(sums, ElementsAre(111, 112));
  EXPECT_THAT(products, ElementsAre(11, 24));
  EXPECT_THROW(graph.apply("relu", {99}), Error);
  EXPECT_THROW(graph.apply("split", {a}, {0}), Error);
  EXPECT_THROW(GraphPlan(engine(), graph, {view(x)}, {}), Error);
}

}  // namespace
}  // namespace opbench::ops

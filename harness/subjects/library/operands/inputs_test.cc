#include "harness/subjects/library/operands/inputs.h"

#include <cmath>

#include <gmock/gmock.h>

#include "opbench/exact.h"

namespace opbench::harness {
namespace {

std::vector<Exact> drawn(DType dtype, const std::string& kind, Domain range = {}) {
  constexpr std::int64_t kCount = 500;
  std::vector<double> memory(kCount);
  fill_input(memory.data(), {dtype, {kCount}, range}, kind, 1);
  std::vector<Exact> values;
  for (std::int64_t i = 0; i < kCount; ++i) values.push_back(load(dtype, memory.data(), i));
  return values;
}

TEST(Inputs, EachKindOfDataIsWhatItSaysInEveryFloat) {
  using testing::AllOf, testing::Contains, testing::Each, testing::Gt, testing::Lt, testing::Truly;
  for (const DType dtype : {DType::kFloat16, DType::kBFloat16, DType::kFloat32, DType::kFloat64}) {
    const Exact least_normal = ulp(dtype, 0) / ulp(dtype, 1);
    EXPECT_THAT(drawn(dtype, "zeros"), Each(0));
    EXPECT_THAT(drawn(dtype, "denormal", {1, 2}), Each(AllOf(Gt(0), Lt(least_normal))));
    EXPECT_THAT(drawn(dtype, "large", {-2, -1}),
                Each(AllOf(Gt(-INFINITY), Lt(-0.99 * std::sqrt(highest(dtype))))));
    EXPECT_THAT(drawn(dtype, "special"),
                AllOf(Contains(INFINITY), Contains(Truly([](Exact x) { return std::isnan(x); })),
                      Contains(AllOf(Gt(1), Lt(8)))));
  }
}

}  // namespace
}  // namespace opbench::harness

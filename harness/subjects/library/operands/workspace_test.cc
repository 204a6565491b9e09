#include "harness/subjects/library/operands/workspace.h"

#include <set>

#include <gtest/gtest.h>

#include "harness/subjects/library/operands/drift.h"
#include "harness/testing/program.h"
#include "results/testing/examples.h"

namespace opbench::harness {
namespace {

TEST(Workspace, InputsAreSeededDistinctAndInsideTheirRange) {
  const Layout layout{{{DType::kFloat32, {50'000}, {2, 3}},
                       {DType::kFloat32, {9}, {2, 3}},
                       {DType::kUInt8, {999}, {-4, 2.5}}},
                      {}};
  Workspace one;
  Workspace other;
  const Tensors first = one.bind(layout, "aligned").tensors();
  const Tensors second = other.bind(layout, "mixed").tensors();
  for (std::int64_t i = 0; i < 50'000; ++i) {
    const Exact value = load(DType::kFloat32, first.inputs[0], i);
    ASSERT_TRUE(value >= 2 && value <= 3);
    ASSERT_EQ(value, load(DType::kFloat32, second.inputs[0], i));
  }
  EXPECT_NE(load(DType::kFloat32, first.inputs[0], 0), load(DType::kFloat32, first.inputs[1], 0));
  const auto* bytes = static_cast<const std::uint8_t*>(first.inputs[2]);
  EXPECT_EQ(std::set<int>(bytes, bytes + 999), (std::set{0, 1, 2}));
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(second.inputs[1]) % 64, 8U);
}

TEST(Drift, InPlaceCubingIsCutShortAndAccumulatingIsNot) {
  const LoadedLibrary library(BuildFile{kVersion1});
  const auto calls = [&](const char* request) {
    const Parameters params =
        results::example_params("cube", "never", 784).with("request", request);
    Workspace workspace;
    const Operands operands = workspace.bind(library.layout(params), "aligned");
    Kernel kernel = library.prepare(params, operands.tensors());
    return steady_calls(kernel, *host_executor(operands), operands, 64);
  };
  EXPECT_LE(calls("inplace"), 2);
  EXPECT_EQ(calls("add"), 64);
}

}  // namespace
}  // namespace opbench::harness

#include "opbench/ops/sparse/inference.h"

#include <cmath>

#include <gtest/gtest.h>

#include "opbench/ops/ops.h"

namespace opbench::ops::sparse {
namespace {

// Storages are the letters D, R and C. The answer is a letter, or F for the fallback.
char inferred(std::string_view op, std::string_view inputs, Pass pass = Pass::kForward,
              const std::vector<Scalar>& scalars = {2}, DType dtype = DType::kFloat32) {
  constexpr std::string_view kLetters = "DRC";
  std::vector<Storage> storages;
  for (const char letter : inputs) storages.push_back(static_cast<Storage>(kLetters.find(letter)));
  const auto [output, route] = infer_storage(find_operator(op), pass, storages, dtype, scalars);
  EXPECT_EQ(route == Route::kDense, inputs.find_first_of("RC") == std::string_view::npos);
  EXPECT_TRUE(route == Route::kSparse || output == Storage::kDense);
  return route == Route::kFallback ? 'F' : kLetters[static_cast<std::size_t>(output)];
}

TEST(Inference, TheWholeTableOfBinaryOperators) {
  const std::map<std::string, std::string> table{// The answers are for add, sub, mul and div.
                                                 {"DD", "DDDD"}, {"RR", "RRRF"}, {"CC", "CCCF"},
                                                 {"DR", "DDRF"}, {"RD", "DDRF"}, {"DC", "DDCF"},
                                                 {"CD", "DDCF"}, {"RC", "FFFF"}, {"CR", "FFFF"}};
  for (const auto& [inputs, outputs] : table) {
    std::string found;
    for (const char* op : {"add", "sub", "mul", "div"}) found += inferred(op, inputs);
    EXPECT_EQ(found, outputs) << inputs;
  }
}

TEST(Inference, EveryOtherOperatorKeepsItsPatternOrFallsBack) {
  const std::string keeping =
      " identity negative abs sign relu square sqrt cbrt expm1 log1p sin tan arcsin arctan sinh "
      "tanh arcsinh"
      " arctanh degrees radians floor ceil trunc fix round rint mul_scalar div_scalar ";
  for (const Operator* op : catalog()) {
    const std::string name(op->info.name);
    if (name == "add" || name == "sub" || name == "mul" || name == "add_n") continue;
    const bool keeps = keeping.find(" " + name + " ") != std::string::npos;
    for (const char letter : {'R', 'C'}) {
      const std::string inputs(
          std::max<std::size_t>(op->kernel(Pass::kForward, DType::kFloat32).inputs, 1), letter);
      EXPECT_EQ(inferred(name, inputs), keeps                                          ? letter
                                        : name == "add_scalar" || name == "sub_scalar" ? 'D'
                                                                                       : 'F')
          << name;
      EXPECT_EQ(inferred(name, inputs, Pass::kBackward), 'F') << name;
    }
  }
}

TEST(Inference, SumsAndGradients) {
  EXPECT_EQ(inferred("add_n", "RRRR"), 'R');
  for (const char* inputs : {"RRD", "CC", "RC"}) EXPECT_EQ(inferred("add_n", inputs), 'F');
  EXPECT_EQ(inferred("add", "R", Pass::kBackward), 'R');
  EXPECT_EQ(inferred("sub", "C", Pass::kBackward), 'C');
  EXPECT_EQ(inferred("mul", "RRR", Pass::kBackward), 'R');
  for (const char* inputs : {"CCC", "DRR", "RRD"})
    EXPECT_EQ(inferred("mul", inputs, Pass::kBackward), 'F');
}

TEST(Inference, AScalarMustBeFiniteAndNotZeroAsTheKernelSeesIt) {
  for (const double scalar : {0.0, HUGE_VAL, std::nan(""), 1e300, 1e-300}) {
    EXPECT_EQ(inferred("mul_scalar", "R", Pass::kForward, {scalar}), 'F') << scalar;
    EXPECT_EQ(inferred("div_scalar", "C", Pass::kForward, {scalar}), 'F') << scalar;
  }
  EXPECT_EQ(inferred("mul_scalar", "R", Pass::kForward, {1e-10}, DType::kFloat16), 'R');
  EXPECT_EQ(inferred("div_scalar", "R", Pass::kForward, {1e-10}, DType::kFloat16), 'R');
  EXPECT_EQ(inferred("div_scalar", "R", Pass::kForward, {1e-50}, DType::kFloat16), 'F');
}

}  // namespace
}  // namespace opbench::ops::sparse

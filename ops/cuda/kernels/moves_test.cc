#include "opbench/ops/cuda/testing/rehearsal.h"

namespace opbench::ops::cuda {
namespace {

using CudaMoves = OnDevice;

constexpr std::array kRequests{Request::kWrite, Request::kAdd, Request::kNull};

// Returns operands that each have their own offset and their own request.
std::vector<Rehearsal::Operand> operands(int count, const Shape& shape, int first = 0) {
  std::vector<Rehearsal::Operand> list;
  for (int k = first; k < first + count; ++k)
    list.push_back({shape, 3 * k % 17, kRequests[static_cast<std::size_t>(k % 3)]});
  return list;
}

TEST_F(CudaMoves, ArangeCountsFromTheFirstElement) {
  for (const DType dtype : kDTypes) {
    for (int k = 0; k < 9; ++k)
      ASSERT_TRUE(
          agrees_with_cpu({"arange", Pass::kForward, dtype, {}, operands(1, {k * k * k * k}, k)}));
  }
}

TEST_F(CudaMoves, AddNTakesAnyNumberOfInputsAndAnyMayBeTheOutput) {
  for (const DType dtype : kDTypes) {
    for (int n = 1; n <= 9; ++n) {
      for (const Shape& shape : {Shape{n - 1}, Shape{600 + n}}) {
        Rehearsal call{"add_n", Pass::kForward, dtype, operands(n, shape), operands(1, shape, n)};
        ASSERT_TRUE(agrees_with_cpu(call));
        call.outputs[0] = {shape, 0, n % 2 == 0 ? Request::kInplace : Request::kAdd, n / 2};
        ASSERT_TRUE(agrees_with_cpu(call));
      }
    }
  }
}

TEST_F(CudaMoves, AddNBackwardMayAddTheGradientToItself) {
  for (const DType dtype : kDTypes) {
    Rehearsal call{"add_n", Pass::kBackward, dtype, operands(1, {4500}, 1), operands(5, {4500})};
    for (std::size_t k = 0; k < 2; ++k) {
      ASSERT_TRUE(agrees_with_cpu(call));
      call.outputs[k].input = 0;
      ASSERT_TRUE(agrees_with_cpu(call));
      call.outputs[k].input = -1;
    }
  }
}

TEST_F(CudaMoves, SplitAtEveryLengthOfRun) {
  for (const DType dtype : {DType::kUInt8, DType::kBFloat16, DType::kInt32, DType::kFloat64}) {
    for (int run = 0; run <= 50; ++run) {
      const int slices = 1 + run % 4;
      const Shape slice{run == 50 ? 100 : 5, 1, run};
      const auto whole = operands(1, slice.with(1, slices), run);
      ASSERT_TRUE(
          agrees_with_cpu({"split", Pass::kForward, dtype, whole, operands(slices, slice), {1}}));
      ASSERT_TRUE(
          agrees_with_cpu({"split", Pass::kBackward, dtype, operands(slices, slice), whole, {1}}));
    }
  }
}

}  // namespace
}  // namespace opbench::ops::cuda

#include "opbench/ops/cuda/arguments.h"
#include "opbench/ops/cuda/testing/rehearsal.h"

namespace opbench::ops::cuda {
namespace {

using CudaMap = OnDevice;

constexpr std::array kOneOfEachSize{DType::kInt8, DType::kFloat16, DType::kFloat32,
                                    DType::kFloat64};

int lanes_of(DType dtype) { return kVectorBytes / static_cast<int>(size_of(dtype)); }

// Returns a call on as many tensors as the operator takes, at these offsets.
Rehearsal call_of(const std::string& name, Pass pass, DType dtype, std::int64_t length,
                  const std::array<int, 5>& offsets, Request request = Request::kWrite) {
  const Operator& op = find_operator(name);
  const Kernel& kernel = op.kernel(pass, dtype);
  Rehearsal call{name, pass, dtype};
  for (std::size_t k = 0; k < kernel.inputs; ++k) call.inputs.push_back({{length}, offsets[k]});
  for (std::size_t k = 0; k < kernel.outputs; ++k)
    call.outputs.push_back({{length}, offsets[kernel.inputs + k], request});
  call.scalars.assign(op.info.parameter_count(), 2);
  return call;
}

// Tries each operand at each offset, with the others all aligned and then all misaligned. Five
// vectors leave a whole one between the ends at any offset.
void sweep(const std::string& op, Pass pass, std::size_t operands, DType dtype) {
  const int lanes = lanes_of(dtype);
  for (std::size_t moved = 0; moved < operands; ++moved) {
    for (int offset = 0; offset < 2 * lanes; ++offset) {
      std::array<int, 5> offsets{};
      offsets.fill(offset < lanes ? 0 : lanes - 1);
      offsets[moved] = offset % lanes;
      for (int length = 0; length <= 4 * lanes + 1; ++length) {
        const Request request = (length + offset) % 3 == 0 ? Request::kAdd : Request::kWrite;
        ASSERT_TRUE(agrees_with_cpu(call_of(op, pass, dtype, length, offsets, request)));
      }
    }
  }
}

TEST_F(CudaMap, OneOutputAtEveryOffsetAndLength) {
  for (const DType dtype : kOneOfEachSize) {
    sweep("ones", Pass::kForward, 1, dtype);
    sweep("negative", Pass::kForward, 2, dtype);
    sweep("sub", Pass::kForward, 3, dtype);
  }
}

TEST_F(CudaMap, TwoOutputsAtEveryOffsetAndLength) {
  for (const DType dtype : kOneOfEachSize) sweep("mul", Pass::kBackward, 5, dtype);
}

TEST_F(CudaMap, Float32AtEveryCombinationOfOffsets) {
  for (int code = 0; code < 1024; ++code) {
    const std::array offsets{code & 3, code >> 2 & 3, code >> 4 & 3, code >> 6 & 3, code >> 8};
    for (const int length : {13, 14, 15, 16})
      ASSERT_TRUE(
          agrees_with_cpu(call_of("mul", Pass::kBackward, DType::kFloat32, length, offsets)));
  }
}

TEST_F(CudaMap, EdgesOfWarpsAndBlocksUnderEveryRequest) {
  for (const DType dtype : kDTypes) {
    const int lanes = lanes_of(dtype);
    for (const int vectors : {kWarpThreads, kBlockThreads, 2 * kBlockThreads}) {
      for (const int length : {vectors * lanes - 1, vectors * lanes + 1}) {
        ASSERT_TRUE(
            agrees_with_cpu(call_of("relu", Pass::kForward, dtype, length, {1, 3 * lanes})));
        for (const Request first : {Request::kNull, Request::kWrite, Request::kAdd}) {
          Rehearsal call =
              call_of("mul", Pass::kBackward, dtype, length, {2, 0, 1, 0, lanes - 1}, first);
          call.outputs[1].request = first == Request::kAdd ? Request::kWrite : Request::kAdd;
          ASSERT_TRUE(agrees_with_cpu(call));
        }
      }
    }
  }
}

TEST_F(CudaMap, EitherOutputMayBeAnyInput) {
  for (const DType dtype : kOneOfEachSize) {
    for (int pair = 0; pair < 9; ++pair) {
      if (pair / 3 == pair % 3) continue;
      Rehearsal call = call_of("mul", Pass::kBackward, dtype, 70 * lanes_of(dtype) + 1, {0, 1, 3},
                               Request::kInplace);
      call.outputs[0].input = pair / 3;
      call.outputs[1].input = pair % 3;
      ASSERT_TRUE(agrees_with_cpu(call));
      ASSERT_TRUE(agrees_with_cpu(call));
    }
  }
}

TEST_F(CudaMap, Float16SlicesOfFourElementsAddInPlace) {
  for (const auto& [begin, length] : {std::pair(1, 2), std::pair(0, 3)}) {
    std::array values{Float16(1), Float16(2), Float16(3), Float16(4)};
    const auto memory = device::allocate(sizeof values);
    device::copy(memory.get(), &values, sizeof values);
    const View slice{memory.get() + 2 * begin, DType::kFloat16, {length}};
    forward(nullptr, "add", {slice, slice}, {{slice, Request::kInplace}});
    device::copy(&values, memory.get(), sizeof values);
    for (int i = 0; const Float16 value : values) {
      EXPECT_EQ(static_cast<float>(value), (i >= begin && i < begin + length ? 2 : 1) * (i + 1));
      ++i;
    }
  }
}

TEST_F(CudaMap, EveryExactKernelOfTheCatalogGivesTheCpusBits) {
  for (const Operator* op : catalog()) {
    for (const Pass pass : {Pass::kForward, Pass::kBackward}) {
      const double bound = pass == Pass::kForward ? op->info.max_ulp : op->info.gradient_ulp;
      if (op->family != Family::kElementwise || bound > 0.5 || op->info.name == "sqrt") continue;
      for (const DType dtype : kDTypes) {
        if (!op->kernel(pass, dtype).exists()) continue;
        EXPECT_TRUE(
            agrees_with_cpu(call_of(std::string(op->info.name), pass, dtype, 75, {1, 0, 2, 3, 1})));
      }
    }
  }
}

TEST_F(CudaMap, AScalarBeyondAnIntegerTensorPromotesIt) {
  for (const DType dtype : {DType::kInt8, DType::kUInt8, DType::kInt32, DType::kInt64}) {
    for (const Scalar scalar : {Scalar(2.5), Scalar(std::int64_t{1} << 40 | 3)}) {
      for (const Pass pass : {Pass::kForward, Pass::kBackward}) {
        Rehearsal call = call_of("mul_scalar", pass, dtype, 300, {1, 2}, Request::kAdd);
        call.scalars = {scalar};
        EXPECT_TRUE(agrees_with_cpu(call));
      }
    }
  }
}

TEST_F(CudaMap, PowMulRoundsOrWrapsItsPowerAsOnTheCpu) {
  for (const DType dtype : {DType::kFloat16, DType::kBFloat16, DType::kInt8, DType::kUInt8,
                            DType::kInt32, DType::kBool}) {
    for (const Scalar exponent : {Scalar(3), Scalar(-1), Scalar(is_float(dtype) ? 2 : 301)}) {
      for (const Scalar multiplier : {Scalar(7), Scalar(1000), Scalar(0.3)}) {
        Rehearsal call = call_of("pow_mul_scalar", Pass::kForward, dtype, 70, {1, 2});
        call.scalars = {exponent, multiplier};
        EXPECT_TRUE(agrees_with_cpu(call));
      }
    }
  }
}

}  // namespace
}  // namespace opbench::ops::cuda

// Only the emulator can show how memory is accessed, and try sizes that no test machine holds.

#include "opbench/ops/cuda/ops.h"

#include <sys/mman.h>

#include <gmock/gmock.h>

#include "opbench/ops/cuda/testing/device.h"
#include "opbench/ops/cuda/testing/emulator.h"

namespace opbench::ops::cuda {
namespace {

Plan plan_of(const char* op, Pass pass, const std::vector<ConstView>& inputs,
             const std::vector<Output>& outputs) {
  return plan(nullptr, find_operator(op), {pass, inputs, outputs});
}

class CudaPlan : public testing::Test {
 protected:
  // Returns a float32 tensor of zeros that starts `offset` elements into a cache line.
  View tensor(const Shape& shape, int offset = 0) {
    Tensor& memory = tensors_.emplace_back(DType::kFloat32, Shape{shape.elements() + offset});
    return {memory.values<float>().data() + offset, DType::kFloat32, shape};
  }

 private:
  std::vector<Tensor> tensors_;
};

TEST_F(CudaPlan, TheAlignmentClassFollowsFromEveryPointerAndTheLength) {
  const auto class_of = [&](std::int64_t length, int a, int b, int out,
                            Request request = Request::kWrite) {
    return plan_of("add", Pass::kForward, {tensor({length}, a), tensor({length}, b)},
                   {{tensor({length}, out), request}})
        .alignment();
  };
  EXPECT_EQ(class_of(8, 0, 4, 8), Alignment::kAligned);
  EXPECT_EQ(class_of(9, 0, 0, 0), Alignment::kShifted);
  EXPECT_EQ(class_of(8, 1, 5, 1), Alignment::kShifted);
  EXPECT_EQ(class_of(8, 0, 1, 0), Alignment::kMixed);
  EXPECT_EQ(class_of(8, 0, 0, 1), Alignment::kMixed);
  EXPECT_EQ(class_of(8, 0, 0, 1, Request::kNull), Alignment::kAligned);
}

TEST_F(CudaPlan, OnlyTheEndsGoByElementsAtAnyAlignment) {
  const Shape shape{40000};
  const auto counts_of = [](const Plan& ready) {
    const emulator::Watch watch({});
    ready.run();
    return emulator::Watch::counts();
  };
  const auto add = [&](int a, int b, int out) {
    return counts_of(
        plan_of("add", Pass::kForward, {tensor(shape, a), tensor(shape, b)}, {tensor(shape, out)}));
  };
  EXPECT_EQ(add(0, 0, 0).vectors, 30000);
  EXPECT_EQ(add(0, 0, 0).elements, 0);
  EXPECT_EQ(add(1, 1, 1).elements, 12);
  EXPECT_LE(add(1, 2, 3).elements, 28);
  // A second output at another alignment moves one vector by elements in each warp of 32.
  EXPECT_LT(
      counts_of(plan_of("sub", Pass::kBackward, {tensor(shape)}, {tensor(shape), tensor(shape, 1)}))
          .elements,
      1300);
  EXPECT_EQ(
      counts_of(plan_of("broadcast_add", Pass::kForward,
                        {tensor({20, 1, 100}), tensor({1, 20, 100})}, {tensor({20, 20, 100})}))
          .elements,
      0);
}

TEST_F(CudaPlan, BothGradientsAndAnySumTakeOneLaunch) {
  EXPECT_EQ(plan_of("mul", Pass::kBackward, {tensor({9}), tensor({9}), tensor({9})},
                    {tensor({9}), tensor({9}, 1)})
                .launches(),
            1U);
  EXPECT_EQ(plan_of("add_n", Pass::kForward, std::vector<ConstView>(50, tensor({9})), {tensor({9})})
                .launches(),
            1U);
}

TEST_F(CudaPlan, ACallThatBreaksARuleIsRefusedAsOnTheCpu) {
  EXPECT_THAT(
      [&] {
        forward(nullptr, "add", {tensor({2, 3}), tensor({3, 2})}, {tensor({2, 3})});
      },
      testing::ThrowsMessage<Error>(
          testing::StrEq("add: input 1 has shape 3x2, but must have 2x3")));
}

// These tensors take only address space, since only the pages at their ends are touched.
class CudaHugeTensors : public testing::Test {
 protected:
  static constexpr std::int64_t kRow = (std::int64_t{1} << 32) + 37;

  View tensor(const Shape& shape, int offset) {
    const auto bytes = static_cast<std::size_t>(shape.elements() + offset);
    void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    memory_.emplace_back(start, [bytes](void* data) { munmap(data, bytes); });
    settings_.tensors.emplace_back(static_cast<std::byte*>(start) + offset, shape.elements());
    return {static_cast<std::byte*>(start) + offset, DType::kUInt8, shape};
  }

  static std::uint8_t& last(const View& view) {
    return static_cast<std::uint8_t*>(view.data)[view.shape.elements() - 1];
  }

  emulator::Settings settings_{.blocks_at_ends = 4};

 private:
  std::vector<std::shared_ptr<void>> memory_;
};

TEST_F(CudaHugeTensors, IndicesPast2To32ReachTheRightElements) {
  const View row = tensor({kRow}, 1);
  const View other = tensor({kRow}, 6);
  const View column = tensor({2, 1}, 0);
  const View whole = tensor({2, kRow}, 3);
  const emulator::Watch watch(settings_);

  forward(nullptr, "arange", {}, {row});
  EXPECT_EQ(last(row), 36);
  forward(nullptr, "add", {row, row}, {other});
  EXPECT_EQ(last(other), 72);
  forward(nullptr, "add_n", {row, other, other}, {other});
  EXPECT_EQ(last(other), 180);
  last(column) = 3;
  forward(nullptr, "broadcast_mul", {column, row}, {whole});
  EXPECT_EQ(last(whole), 108);
  const View first_half{row.data, DType::kUInt8, {1, kRow}};
  const View second_half{other.data, DType::kUInt8, {1, kRow}};
  forward(nullptr, "split", {whole}, {first_half, second_half}, {0});
  EXPECT_EQ(last(other), 108);
  backward(nullptr, "split", {second_half, second_half}, {{whole, Request::kAdd}}, {0});
  EXPECT_EQ(last(whole), 216);
}

}  // namespace
}  // namespace opbench::ops::cuda

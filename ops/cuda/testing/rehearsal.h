#pragma once

#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "opbench/ops/cuda/ops.h"
#include "opbench/ops/cuda/testing/device.h"

namespace opbench::ops::cuda {

// A rehearsal is one call, to be made on the device and on the CPU.
struct Rehearsal {
  struct Operand {
    Shape shape;
    int offset = 0;  // It counts elements from the start of a cache line.
    Request request = Request::kWrite;
    int input = -1;  // An in-place output is the input with this index.
  };

  std::string op;
  Pass pass = Pass::kForward;
  DType dtype = DType::kFloat32;
  std::vector<Operand> inputs = {};
  std::vector<Operand> outputs = {};
  std::vector<Scalar> scalars = {};
};

// Checks that both leave the same bits in every tensor and its guard bytes. Values are small whole
// numbers, whose sums are exact in any order. Every other call runs backwards.
testing::AssertionResult agrees_with_cpu(const Rehearsal& rehearsal);

class OnDevice : public testing::Test {
 protected:
  void SetUp() override {
    if (!device::is_present()) GTEST_SKIP() << "there is no GPU";
  }
};

}  // namespace opbench::ops::cuda

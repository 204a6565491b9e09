#include <random>

#include "opbench/ops/cuda/testing/rehearsal.h"

namespace opbench::ops::cuda {
namespace {

using CudaBroadcast = OnDevice;

void expect_both_passes(const std::string& op, DType dtype, const Shape& a, const Shape& b,
                        int variant) {
  const Shape result = broadcast_shape(a, b);
  const Request request = variant % 2 == 0 ? Request::kWrite : Request::kAdd;
  EXPECT_TRUE(agrees_with_cpu({op,
                               Pass::kForward,
                               dtype,
                               {{a, variant % 5}, {b, variant % 3}},
                               {{result, variant % 7, request}}}));
  Rehearsal call{op,
                 Pass::kBackward,
                 dtype,
                 {{result, variant % 3}},
                 {{a, variant % 4, request}, {b, variant % 5}}};
  if (find_operator(op).info.takes != Takes::kNothing) {
    call.inputs.insert(call.inputs.end(), {{a, 1}, {b, variant % 2}});
    if (variant % 3 == 0) {
      call.outputs[0].input = a == result ? 0 : 1;
      call.outputs[1].input = 2;
    }
  }
  if (variant % 7 == 6) call.outputs[0].request = Request::kNull;
  EXPECT_TRUE(agrees_with_cpu(call));
}

TEST_F(CudaBroadcast, EveryPatternOfStretchesAtSeededShapes) {
  std::minstd_rand random(6);
  const auto up_to = [&](unsigned most) { return static_cast<std::int64_t>(1 + random() % most); };
  for (const DType dtype : kDTypes) {
    for (int pattern = 0; pattern < 64; ++pattern) {
      const Shape full{up_to(4), up_to(5), up_to(50)};
      const auto side = [&](int bits) {
        return Shape{(bits & 1) != 0 ? 1 : full[0], (bits & 2) != 0 ? 1 : full[1],
                     (bits & 4) != 0 ? 1 : full[2]};
      };
      const std::array names{"broadcast_add", "broadcast_sub", "broadcast_mul", "broadcast_div"};
      // Sums of quotients are exact only in these dtypes.
      const std::size_t choices = is_float(dtype) || size_of(dtype) > 1 ? 4 : 3;
      expect_both_passes(names[random() % choices], dtype, side(pattern), side(pattern >> 3),
                         static_cast<int>(up_to(420)));
    }
  }
}

TEST_F(CudaBroadcast, LongSumsEmptyResultsAndManyAxes) {
  const std::vector<std::pair<Shape, Shape>> pairs{
      {{9001}, {}},
      {{3000, 3}, {3}},
      {{2, 5000}, {2, 1}},
      {{0, 3}, {1, 3}},
      {{4, 1}, {4, 0}},
      {{}, {}},
      {{2, 1, 3, 1, 2, 1, 3, 1}, {1, 2, 1, 3, 1, 2, 1, 5}}};
  for (int variant = 1; const auto& [a, b] : pairs) {
    for (const DType dtype : {DType::kInt8, DType::kFloat64})
      expect_both_passes("broadcast_mul", dtype, a, b, variant++);
  }
}

}  // namespace
}  // namespace opbench::ops::cuda

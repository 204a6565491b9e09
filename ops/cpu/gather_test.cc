#include "opbench/ops/cpu/gather.h"

#include <gtest/gtest.h>

#include "opbench/ops/tensor.h"

namespace opbench::ops {
namespace {

template <class T>
void check_gather(std::int64_t rows, std::int64_t columns, const Strides& strides, Isa isa) {
  std::vector<T> from(
      static_cast<std::size_t>((rows - 1) * strides[0] + (columns - 1) * strides[1] + 1));
  for (std::size_t i = 0; i < from.size(); ++i) from[i] = static_cast<T>(i % 113);
  std::vector<T> expected;
  for (std::int64_t i = 0; i < rows * columns; ++i)
    expected.push_back(from.begin()[i / columns * strides[0] + i % columns * strides[1]]);
  std::vector<T> to(expected.size());
  gather_task(from.data(), strides, View{to.data(), dtype_of<T>(), {rows, columns}}, isa)->run(1);
  ASSERT_EQ(to, expected) << rows << "x" << columns << " at " << strides[0] << ", " << strides[1];
}

TEST(Gather, CopiesRepeatsAndTransposesAcrossTheEdgesOfVectorsAndPatches) {
  for (const Isa isa : runnable_isas()) {
    for (const std::int64_t rows : {1, 3, 17, 67}) {
      for (const std::int64_t columns : {1, 4, 8, 9, 16, 31, 33, 65, 130}) {
        for (const Strides& strides : {Strides{1, rows}, Strides{1, 0}, Strides{0, 1},
                                       Strides{columns + 1, 1}, Strides{2 * columns, 2}}) {
          check_gather<std::uint8_t>(rows, columns, strides, isa);
          check_gather<float>(rows, columns, strides, isa);
          check_gather<std::int64_t>(rows, columns, strides, isa);
        }
      }
    }
  }
}

}  // namespace
}  // namespace opbench::ops

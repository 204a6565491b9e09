#include "opbench/ops/cuda/blas.h"
#include "opbench/ops/cuda/testing/rehearsal.h"
#include "opbench/ops/families/stages.h"
#include "opbench/ops/onednn/library.h"

// The operators whose results are rounded are held to their references by `opbench verify`.
namespace opbench::ops::cuda {
namespace {

using CudaLines = OnDevice;

std::vector<Rehearsal::Operand> placed(const std::vector<Shape>& shapes, Request request = {}) {
  std::vector<Rehearsal::Operand> list;
  for (const Shape& shape : shapes) list.push_back({shape, static_cast<int>(list.size()), request});
  return list;
}

TEST_F(CudaLines, ReductionsAgreeAlongRowsColumnsAndSegments) {
  const std::vector<std::pair<Shape, int>> cuts{{{5, 1}, 1},    {{9, 33}, 1},   {{2, 7, 3}, 1},
                                                {{2, 8200}, 1}, {{130, 65}, 0}, {{0, 4}, 1}};
  for (const char* name : {"sum", "max", "argmax"}) {
    for (std::size_t turn = 0; const auto& [shape, axis] : cuts) {
      for (const Pass pass : {Pass::kForward, Pass::kBackward}) {
        const std::vector<Scalar> scalars{axis, 1};
        const auto [in, out] = lines::shapes_of(find_operator(name), pass, shape, scalars);
        for (const Request request : {Request::kWrite, Request::kAdd}) {
          ASSERT_TRUE(agrees_with_cpu({name, pass, kDTypes[turn++ * 3 % kDTypes.size()], placed(in),
                                       placed(out, request), scalars}));
        }
      }
    }
  }
}

TEST_F(CudaLines, TransposeSwapsAnyTwoAxes) {
  const Shape shape{3, 35, 1, 2, 33};
  for (int pair = 0; pair < 25; ++pair) {
    const std::vector<Scalar> axes{pair / 5, pair % 5};
    ASSERT_TRUE(
        agrees_with_cpu({"transpose", Pass::kForward,
                         kDTypes[static_cast<std::size_t>(pair) % kDTypes.size()], placed({shape}),
                         placed({transposed_shape(shape, axes[0], axes[1])},
                                pair % 3 == 0 ? Request::kAdd : Request::kWrite),
                         axes}));
  }
}

TEST_F(CudaLines, MatmulAndItsGradientsComeOutRowMajor) {
  if (!onednn::is_built() || !blas::absence().empty()) GTEST_SKIP() << "it needs oneDNN and cuBLAS";
  for (const std::int64_t k : {0, 1, 7}) {
    const Shape a{3, k};
    const Shape b{k, 5};
    for (const DType dtype : {DType::kFloat32, DType::kFloat16}) {
      for (const Request request : {Request::kWrite, Request::kAdd}) {
        ASSERT_TRUE(agrees_with_cpu(
            {"matmul", Pass::kForward, dtype, placed({a, b}), placed({{3, 5}}, request)}));
        ASSERT_TRUE(agrees_with_cpu(
            {"matmul", Pass::kBackward, dtype, placed({{3, 5}, a, b}), placed({a, b}, request)}));
      }
    }
  }
}

}  // namespace
}  // namespace opbench::ops::cuda

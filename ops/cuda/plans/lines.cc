// These plan the operators that work along axes: those over lines, transpose and matmul.

#include "opbench/ops/cuda/lines.h"

#include "opbench/ops/cuda/blas.h"
#include "opbench/ops/cuda/plans/plans.h"
#include "opbench/ops/cuda/runtime.h"
#include "opbench/ops/families/rules.h"

namespace opbench::ops::cuda {

Launches plan_lines(Stream stream, const Operator& op, const Call& call) {
  constexpr std::int64_t kMostWarps = 4096;
  const auto memory = std::make_shared<std::vector<std::shared_ptr<void>>>();
  const auto partials = [&](std::size_t bytes) {
    return memory->emplace_back(allocate(bytes, nullptr, stream)).get();
  };
  Launches launches;
  for (const lines::Stage& stage : lines::stages_of(op, call, kMostWarps, partials)) {
    const lines::Cut& cut = stage.cut;
    const bool sums_rows = signature_of(stage).outputs[1] == lines::Role::kPosition;
    const std::int64_t slabs = sums_rows ? cut.tile_slabs : 1;
    const std::int64_t teams = divide_up(cut.slabs, slabs) * cut.segments * cut.width;
    const int team = cut.width == 1 ? row_team() : 1;
    add(launches, line_kernel(stage), {stage, slabs, teams, team}, teams * team, stream, memory);
  }
  return launches;
}

Launches plan_transpose(Stream stream, const Call& call) {
  const Strides from = check_transpose(call);
  const Output& output = call.outputs[0];
  if (output.request == Request::kNull) return {};
  const Strides to = row_major(output.shape);
  std::vector<Walk::Axis> axes(2);
  for (std::size_t k = 0; k < output.shape.rank(); ++k) {
    Walk::Axis axis{output.shape[k], {from[k]}};
    axis.strides[Walk::kOutput] = to[k];
    if (axis.extent != 1) axes.push_back(axis);
  }
  // The rows of a square run along the axis on which the input is dense, if that is not the last.
  const auto dense = std::ranges::find(axes, 1, [](const Walk::Axis& a) { return a.strides[0]; });
  if (dense < axes.end() - 1) std::rotate(dense, dense + 1, axes.end() - 1);
  TransposeArguments arguments{
      call.inputs[0].data, {output.data, output.request}, axes.end()[-2], axes.back()};
  std::int64_t blocks = divide_up(arguments.rows.extent, TransposeArguments::kSide) *
                        divide_up(arguments.columns.extent, TransposeArguments::kSide);
  for (std::size_t k = axes.size() - 2; k-- > 2; blocks *= axes[k].extent)
    arguments.others.axes[arguments.others.rank++] = axes[k];
  Launches launches;
  add(launches, transpose_kernel(output.dtype), arguments, blocks * kBlockThreads, stream);
  return launches;
}

// cuBLAS is column-major, so it sees each matrix transposed, and the factors change places.
Launches plan_matmul(Stream stream, const Call& call) {
  Launches launches;
  for (const Product& p : check_matmul(call)) {
    launches.push_back(
        blas::bind({.dtype = call.inputs[0].dtype,
                    .m = p.n,
                    .n = p.m,
                    .k = p.k,
                    .a = {p.b, p.transposes_b, std::max<std::int64_t>(p.b_step(), 1)},
                    .b = {p.a, p.transposes_a, std::max<std::int64_t>(p.a_step(), 1)},
                    .beta = p.adds ? 1.0F : 0.0F,
                    .c = p.c},
                   stream));
  }
  return launches;
}

}  // namespace opbench::ops::cuda

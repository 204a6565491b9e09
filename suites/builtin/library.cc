// This file exports the catalog of ops/ as an operator library, through the header that users use.

#include <opbench/library.h>
#include <opbench/ops/ops.h>

#include "opbench/ops/cuda/blas.h"
#include "opbench/ops/cuda/ops.h"
#include "opbench/ops/families/stages.h"
#include "suites/builtin/layouts.h"
#include "suites/builtin/reference/reference.h"
#include "suites/builtin/routes.h"

namespace opbench::builtin {
namespace {

Prepared prepare(const ops::Operator& op, const Case& request, const ops::Engine& engine) {
  const std::vector<ops::Scalar> scalars = scalars_of(op, request);
  const ops::Call call{request.pass, request.inputs, request.outputs, scalars};
#if BUILTIN_HAS_CUDA
  if (request.device == Device::kCuda) {
    if (op.family == ops::Family::kMatmul && !ops::cuda::blas::absence().empty())
      throw Skip(ops::cuda::blas::absence());
    const ops::cuda::Plan plan = ops::cuda::plan(request.stream, op, call);
    return {.run =
                [plan](std::int64_t iterations) {
                  for (std::int64_t i = 0; i < iterations; ++i) plan.run();
                  return 1;
                },
            .route = std::string(
                ops::cuda::kAlignmentNames[static_cast<std::size_t>(plan.alignment())])};
  }
#endif
  return prepare_on_cpu(op, request, call, engine);
}

Definition define(const ops::Operator& op) {
  Definition definition{
      .name = std::string(op.info.name),
      .requests = {Request::kNull, Request::kWrite, Request::kInplace, Request::kAdd},
      .parallel = true,
      .takes_any_input = true,
      .attributes = attributes_of(op),
      .storages = {Storage::kDense, Storage::kRowSparse, Storage::kCsr},
      .backends = backends_of(op),
      .dimensions = dimensions_of(op)};
  const bool is_a_fill =
      op.family == ops::Family::kArange || op.kernel(Pass::kForward, DType::kFloat32).inputs == 0;
  const bool rearranges = op.family == ops::Family::kTranspose || op.family == ops::Family::kMatmul;
  const bool reduces =
      op.family == ops::Family::kLines &&
      ops::lines::signature_of({ops::lines::functor_named(op.info.name)}).outputs[0] ==
          ops::lines::Role::kLine;
  if (is_a_fill || rearranges || reduces || op.family == ops::Family::kSplit)
    std::erase(definition.requests, Request::kInplace);
  if (is_a_fill || rearranges || op.family == ops::Family::kLines)
    definition.storages = {Storage::kDense};
  for (const std::string_view alias : aliases_of(op)) definition.aliases.emplace_back(alias);
  for (const DType dtype : ops::kDTypes) {
    if (op.kernel(Pass::kForward, dtype).exists()) definition.forward_dtypes.push_back(dtype);
    if (op.kernel(Pass::kBackward, dtype).exists()) definition.backward_dtypes.push_back(dtype);
  }
  if (op.kernel(Pass::kForward, DType::kBool).exists())
    definition.forward_dtypes.push_back(DType::kBool);
  definition.layout = [&op](const Case& request) { return layout_of(op, request); };
  definition.prepare = [&op](const Case& request, const ops::Engine& engine) {
    return prepare(op, request, engine);
  };
  definition.reference = [&op, on_gpu = with_cuda_bounds(op.info)](const Case& request) {
    return reference_of(request.device == Device::kCuda ? on_gpu : op.info, request);
  };
  if (BUILTIN_HAS_CUDA) definition.devices.push_back(Device::kCuda);
  return definition;
}

}  // namespace
}  // namespace opbench::builtin

OPBENCH_LIBRARY(lib) {
  for (const opbench::ops::Operator* op : opbench::ops::catalog())
    lib.add(opbench::builtin::define(*op));
}

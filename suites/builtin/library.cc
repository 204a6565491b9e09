// The catalog of ops/ as an operator library, through the header that users' libraries use.

#include <opbench/library.h>
#include <opbench/ops/ops.h>

#include "suites/builtin/layouts.h"
#include "suites/builtin/reference/reference.h"

namespace opbench::builtin {
namespace {

Definition define(const ops::Operator& op) {
  Definition definition{
      .name = std::string(op.info.name),
      .requests = {Request::kNull, Request::kWrite, Request::kInplace, Request::kAdd},
      .parallel = true,
      .takes_any_input = true,
      .attributes = attributes_of(op)};
  // These have no input of their output's shape.
  if (op.family == ops::Family::kSplit || op.family == ops::Family::kArange ||
      op.kernel(Pass::kForward, DType::kFloat32).inputs == 0) {
    std::erase(definition.requests, Request::kInplace);
  }
  for (const std::string_view alias : aliases_of(op)) definition.aliases.emplace_back(alias);
  for (const DType dtype : ops::kDTypes) {
    if (op.kernel(Pass::kForward, dtype).exists()) definition.forward_dtypes.push_back(dtype);
    if (op.kernel(Pass::kBackward, dtype).exists()) definition.backward_dtypes.push_back(dtype);
  }
  definition.layout = [&op](const Case& request) { return layout_of(op, request); };
  definition.prepare = [&op](const Case& request, const ops::Engine& engine) {
    const std::vector<ops::Scalar> scalars = scalars_of(op, request);
    return prepare_plan(plan(engine, op, {request.pass, request.inputs, request.outputs, scalars}),
                        engine);
  };
  definition.reference = [&op](const Case& request) { return reference_of(op.info, request); };
  return definition;
}

}  // namespace
}  // namespace opbench::builtin

OPBENCH_LIBRARY(lib) {
  for (const opbench::ops::Operator* op : opbench::ops::catalog())
    lib.add(opbench::builtin::define(*op));
}

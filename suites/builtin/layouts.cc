#include "suites/builtin/layouts.h"

namespace opbench::builtin {

Attributes attributes_of(const ops::Operator& op) {
  Attributes attributes;
  for (std::size_t k = 0; k < op.info.parameter_count(); ++k) {
    const auto& [name, example] = op.info.parameters[k];
    Attribute& attribute = attributes.emplace_back(Attribute{std::string(name), example.real()});
    if (example.is_integer()) attribute.value = example.integer();
  }
  return attributes;
}

std::vector<ops::Scalar> scalars_of(const ops::Operator& op, const Case& request) {
  std::vector<ops::Scalar> scalars;
  for (std::size_t k = 0; k < op.info.parameter_count(); ++k) {
    scalars.push_back(request.scalar(op.info.parameters[k].name));
  }
  return scalars;
}

Layout layout_of(const ops::Operator& op, const Case& request) {
  const ops::Kernel& kernel = op.kernel(request.pass, request.dtype);
  Layout layout;
  for (std::size_t k = 0; k < kernel.inputs; ++k) {
    layout.inputs.push_back({request.dtype, request.shape, kernel.domains[k]});
  }
  layout.outputs.assign(kernel.outputs, {request.dtype, request.shape});
  return with_request(layout, request.request);
}

}  // namespace opbench::builtin

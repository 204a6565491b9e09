// This peer runs oneDNN's eltwise and binary primitives, made ahead of time. oneDNN has no float64
// on CPUs, and 16-bit floats only on some. Its integers saturate, where the catalog's wrap.
#include <oneapi/dnnl/dnnl.hpp>
#include <vector>

#include "suites/peers/peer.h"

namespace opbench::peers {
namespace {

using dnnl::algorithm;

struct Form {
  std::string_view op;
  algorithm kind;
  float alpha = 0;
  float beta = 0;
};

dnnl::primitive make(const Form& form, bool is_binary, const dnnl::engine& engine,
                     const dnnl::memory::desc& layout) {
  constexpr auto kForward = dnnl::prop_kind::forward_inference;
#if DNNL_VERSION_MAJOR >= 3
  if (is_binary) return dnnl::binary({engine, form.kind, layout, layout, layout});
  return dnnl::eltwise_forward(
      {engine, kForward, form.kind, layout, layout, form.alpha, form.beta});
#else
  if (is_binary) return dnnl::binary({{form.kind, layout, layout, layout}, engine});
  return dnnl::eltwise_forward({{kForward, form.kind, layout, form.alpha, form.beta}, engine});
#endif
}

Calls bind(const Form& form, const Operands& o) {
  using dnnl::memory;
  const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  const auto type = o.dtype == DType::kFloat32   ? memory::data_type::f32
                    : o.dtype == DType::kFloat16 ? memory::data_type::f16
                                                 : memory::data_type::bf16;
  const memory::desc layout({o.size}, type, memory::format_tag::a);
  dnnl::primitive primitive;
  try {
    primitive = make(form, o.b != nullptr, engine, layout);
  } catch (const dnnl::error& error) {
    throw Skip(error.what());
  }
  std::vector<memory> kept;
  std::vector<dnnl_exec_arg_t> arguments;
  for (const auto& [role, data] :
       {std::pair(DNNL_ARG_SRC_0, o.a), {DNNL_ARG_SRC_1, o.b}, {DNNL_ARG_DST, o.out}}) {
    if (data != nullptr)
      arguments.push_back({role, kept.emplace_back(layout, engine, const_cast<void*>(data)).get()});
  }
  // This uses the C call, which builds no map of the arguments.
  return repeated([engine, primitive, kept, arguments, stream = dnnl::stream(engine)] {
    dnnl::error::wrap_c_api(
        dnnl_primitive_execute(primitive.get(), stream.get(), static_cast<int>(arguments.size()),
                               arguments.data()),
        "oneDNN failed");
  });
}

void offer_primitives(Library& lib) {
  const std::vector<Form> forms{{"negative", algorithm::eltwise_linear, -1},
                                {"abs", algorithm::eltwise_abs},
                                {"relu", algorithm::eltwise_relu},
                                {"sigmoid", algorithm::eltwise_logistic},
                                {"softrelu", algorithm::eltwise_soft_relu, 1},
                                {"reciprocal", algorithm::eltwise_pow, 1, -1},
                                {"square", algorithm::eltwise_square},
                                {"sqrt", algorithm::eltwise_sqrt},
                                {"exp", algorithm::eltwise_exp},
                                {"log", algorithm::eltwise_log},
                                {"tanh", algorithm::eltwise_tanh},
                                {"rint", algorithm::eltwise_round},
                                {"add", algorithm::binary_add},
                                {"sub", algorithm::binary_sub},
                                {"mul", algorithm::binary_mul},
                                {"div", algorithm::binary_div},
                                {"maximum", algorithm::binary_max},
                                {"minimum", algorithm::binary_min},
                                {"equal", algorithm::binary_eq},
                                {"not_equal", algorithm::binary_ne},
                                {"less", algorithm::binary_lt},
                                {"less_equal", algorithm::binary_le},
                                {"greater", algorithm::binary_gt},
                                {"greater_equal", algorithm::binary_ge}};
  for (const Form& form : forms) {
    for (const DType dtype : {DType::kFloat16, DType::kBFloat16, DType::kFloat32})
      offer(lib, {form.op, dtype, [form](const Operands& o) { return bind(form, o); }});
  }
}

}  // namespace
}  // namespace opbench::peers

OPBENCH_LIBRARY(lib) { opbench::peers::offer_primitives(lib); }

// This peer runs Eigen's array expressions on maps of the operands.
#include <Eigen/Core>
#include <unsupported/Eigen/SpecialFunctions>

#include "suites/peers/peer.h"

namespace opbench::peers {
namespace {

template <class T>
void offer_arrays(Library& lib, DType dtype) {
  using Array = Eigen::Array<T, Eigen::Dynamic, 1>;
  using In = const Eigen::Map<const Array>&;
  const auto binary = [&](std::string_view op, auto f) {
    offer(lib, split_evenly<T>(op, dtype, [f](T* out, const T* a, const T* b, std::int64_t size) {
            Array::Map(out, size) = f(Array::Map(a, size), Array::Map(b, size));
          }));
  };
  const auto unary = [&](std::string_view op, auto f) {
    binary(op, [f](In a, In /*b*/) { return f(a); });
  };
  unary("identity", [](In a) { return a; });
  unary("negative", [](In a) { return -a; });
  unary("relu", [](In a) { return a.max(T(0)); });
  unary("abs", [](In a) { return a.abs(); });
  unary("sign", [](In a) { return a.sign(); });
  unary("square", [](In a) { return a.square(); });
  if constexpr (!std::is_integral_v<T>) {
    unary("sigmoid", [](In a) { return a.logistic(); });
    unary("reciprocal", [](In a) { return a.inverse(); });
    unary("sqrt", [](In a) { return a.sqrt(); });
    unary("rsqrt", [](In a) { return a.rsqrt(); });
    unary("exp", [](In a) { return a.exp(); });
    unary("expm1", [](In a) { return a.expm1(); });
    unary("log", [](In a) { return a.log(); });
    unary("log2", [](In a) { return a.log2(); });
    unary("log10", [](In a) { return a.log10(); });
    unary("log1p", [](In a) { return a.log1p(); });
    unary("sin", [](In a) { return a.sin(); });
    unary("cos", [](In a) { return a.cos(); });
    unary("tan", [](In a) { return a.tan(); });
    unary("sinh", [](In a) { return a.sinh(); });
    unary("cosh", [](In a) { return a.cosh(); });
    unary("tanh", [](In a) { return a.tanh(); });
    unary("floor", [](In a) { return a.floor(); });
    unary("ceil", [](In a) { return a.ceil(); });
    unary("rint", [](In a) { return a.rint(); });
    unary("round", [](In a) { return a.round(); });
    unary("arcsin", [](In a) { return a.asin(); });
    unary("arccos", [](In a) { return a.acos(); });
    unary("arctan", [](In a) { return a.atan(); });
    binary("power", [](In a, In b) { return a.pow(b); });
  }
  if constexpr (std::is_floating_point_v<T>) {
    unary("arcsinh", [](In a) { return a.asinh(); });
    unary("arccosh", [](In a) { return a.acosh(); });
    unary("arctanh", [](In a) { return a.atanh(); });
    unary("gammaln", [](In a) { return a.lgamma(); });
  }
  binary("add", [](In a, In b) { return a + b; });
  binary("sub", [](In a, In b) { return a - b; });
  binary("mul", [](In a, In b) { return a * b; });
  binary("div", [](In a, In b) { return a / b; });
  binary("maximum", [](In a, In b) { return a.max(b); });
  binary("minimum", [](In a, In b) { return a.min(b); });
  binary("equal", [](In a, In b) { return (a == b).template cast<T>(); });
  binary("not_equal", [](In a, In b) { return (a != b).template cast<T>(); });
  binary("less", [](In a, In b) { return (a < b).template cast<T>(); });
  binary("less_equal", [](In a, In b) { return (a <= b).template cast<T>(); });
  binary("greater", [](In a, In b) { return (a > b).template cast<T>(); });
  binary("greater_equal", [](In a, In b) { return (a >= b).template cast<T>(); });
}

}  // namespace
}  // namespace opbench::peers

OPBENCH_LIBRARY(lib) {
  using opbench::DType;
  opbench::peers::offer_arrays<Eigen::half>(lib, DType::kFloat16);
  opbench::peers::offer_arrays<Eigen::bfloat16>(lib, DType::kBFloat16);
  opbench::peers::offer_arrays<float>(lib, DType::kFloat32);
  opbench::peers::offer_arrays<double>(lib, DType::kFloat64);
  opbench::peers::offer_arrays<std::int8_t>(lib, DType::kInt8);
  opbench::peers::offer_arrays<std::uint8_t>(lib, DType::kUInt8);
  opbench::peers::offer_arrays<std::int32_t>(lib, DType::kInt32);
  opbench::peers::offer_arrays<std::int64_t>(lib, DType::kInt64);
}

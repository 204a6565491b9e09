// This peer runs plain loops over the C library's scalar functions, vectorised where the compiler
// can. The C library has no float16.
#include <cmath>

#include "suites/peers/peer.h"

namespace opbench::peers {
namespace {

template <class T>
void offer_loops(Library& lib) {
  const auto binary = [&](std::string_view op, auto f) {
    offer(lib, split_evenly<T>(op, ops::dtype_of<T>(),
                               [f](T* out, const T* a, const T* b, std::int64_t size) {
                                 for (std::int64_t i = 0; i < size; ++i)
                                   out[i] = static_cast<T>(f(a[i], b[i]));
                               }));
  };
  const auto unary = [&](std::string_view op, auto f) {
    binary(op, [f](T a, T /*b*/) { return f(a); });
  };
  unary("identity", [](T a) { return a; });
  unary("negative", [](T a) { return -a; });
  unary("abs", [](T a) { return std::abs(a); });
  unary("relu", [](T a) { return a < 0 ? 0 : a; });
  unary("sigmoid", [](T a) { return 1 / (1 + std::exp(-a)); });
  unary("softrelu", [](T a) { return std::log1p(std::exp(a)); });
  unary("reciprocal", [](T a) { return 1 / a; });
  unary("square", [](T a) { return a * a; });
  unary("rsqrt", [](T a) { return 1 / std::sqrt(a); });
  unary("rcbrt", [](T a) { return 1 / std::cbrt(a); });
  unary("gamma", [](T a) { return std::tgamma(a); });
  unary("gammaln", [](T a) { return std::lgamma(a); });
  unary("fix", [](T a) { return std::trunc(a); });
  unary("sqrt", [](T a) { return std::sqrt(a); });
  unary("cbrt", [](T a) { return std::cbrt(a); });
  unary("exp", [](T a) { return std::exp(a); });
  unary("expm1", [](T a) { return std::expm1(a); });
  unary("log", [](T a) { return std::log(a); });
  unary("log2", [](T a) { return std::log2(a); });
  unary("log10", [](T a) { return std::log10(a); });
  unary("log1p", [](T a) { return std::log1p(a); });
  unary("sin", [](T a) { return std::sin(a); });
  unary("cos", [](T a) { return std::cos(a); });
  unary("tan", [](T a) { return std::tan(a); });
  unary("sinh", [](T a) { return std::sinh(a); });
  unary("cosh", [](T a) { return std::cosh(a); });
  unary("tanh", [](T a) { return std::tanh(a); });
  unary("floor", [](T a) { return std::floor(a); });
  unary("ceil", [](T a) { return std::ceil(a); });
  unary("trunc", [](T a) { return std::trunc(a); });
  unary("rint", [](T a) { return std::rint(a); });
  unary("round", [](T a) { return std::round(a); });
  unary("arcsin", [](T a) { return std::asin(a); });
  unary("arccos", [](T a) { return std::acos(a); });
  unary("arctan", [](T a) { return std::atan(a); });
  unary("arcsinh", [](T a) { return std::asinh(a); });
  unary("arccosh", [](T a) { return std::acosh(a); });
  unary("arctanh", [](T a) { return std::atanh(a); });
  binary("add", [](T a, T b) { return a + b; });
  binary("sub", [](T a, T b) { return a - b; });
  binary("mul", [](T a, T b) { return a * b; });
  binary("div", [](T a, T b) { return a / b; });
  binary("power", [](T a, T b) { return std::pow(a, b); });
  binary("hypot", [](T a, T b) { return std::hypot(a, b); });
  binary("maximum", [](T a, T b) { return a < b ? b : a; });
  binary("minimum", [](T a, T b) { return b < a ? b : a; });
  binary("equal", [](T a, T b) { return a == b; });
  binary("not_equal", [](T a, T b) { return a != b; });
  binary("less", [](T a, T b) { return a < b; });
  binary("less_equal", [](T a, T b) { return a <= b; });
  binary("greater", [](T a, T b) { return a > b; });
  binary("greater_equal", [](T a, T b) { return a >= b; });
  binary("mod", [](T a, T b) {
    const T rest = std::fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
  });
}

}  // namespace
}  // namespace opbench::peers

OPBENCH_LIBRARY(lib) {
  opbench::peers::offer_loops<float>(lib);
  opbench::peers::offer_loops<double>(lib);
}

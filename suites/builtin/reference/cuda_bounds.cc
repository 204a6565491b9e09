#include <map>

#include "suites/builtin/reference/reference.h"

namespace opbench::builtin {

// CUDA's guide counts from the correctly rounded result, so its figures gain half a ULP here. It
// gives tanf, acoshf and powf 4, hypotf 3, expf 2, and every other function in use 3 or less. An
// error that passes through a product or quotient can count double, where it crosses a power of
// two.
ops::Info with_cuda_bounds(ops::Info info) {
  struct Bounds {
    double forward;
    double backward;
  };
  static const std::map<std::string_view, Bounds> wider{{"tan", {4.5, 0}},
                                                        {"arccosh", {4.5, 0}},
                                                        {"power", {4.5, 16}},
                                                        {"power_scalar", {4.5, 16}},
                                                        {"pow_mul_scalar", {4.5, 0}},
                                                        {"rpower_scalar", {4.5, 0}},
                                                        {"hypot", {0, 9}},
                                                        {"hypot_scalar", {0, 9}},
                                                        {"sigmoid", {7, 0}},
                                                        {"softrelu", {7, 0}},
                                                        {"gamma", {6, 28}}};
  if (const auto found = wider.find(info.name); found != wider.end()) {
    info.max_ulp = std::max(info.max_ulp, found->second.forward);
    info.gradient_ulp = std::max(info.gradient_ulp, found->second.backward);
  }
  return info;
}

}  // namespace opbench::builtin

#include <cmath>

#include "suites/builtin/reference/formula.h"

namespace opbench::builtin {

const Rules& unary_rules() {
  static const Rules rules{
      {"relu", {exact([](auto x) { return x > 0 || x != x ? x : 0; }), exact([](auto y) {
                  return y > 0;
                })}},
      {"sigmoid", {real([](Exact x) { return 1 / (1 + std::exp(-x)); }), real([](Exact y) {
                     return y * (1 - y);
                   })}},
      {"sqrt",
       {real([](Exact x) { return std::sqrt(x); }), real([](Exact y) { return 1 / (2 * y); })}},
  };
  return rules;
}

}  // namespace opbench::builtin

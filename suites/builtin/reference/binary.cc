#include <cmath>

#include "suites/builtin/reference/formula.h"

namespace opbench::builtin {

const Rules& binary_rules() {
  constexpr Formula kOne = exact([](auto) { return 1; });
  static const Rules rules{
      {"add", {exact([](auto a, auto b) { return a + b; }), kOne, kOne}},
      {"mul",
       {exact([](auto a, auto b) { return a * b; }), exact([](auto, auto b) { return b; }),
        exact([](auto a, auto) { return a; })}},
      {"div",
       {exact([](Exact a, Exact b) { return a / b; },
              [](Whole a, Whole b) { return b == 0 ? 0 : a / b; }),
        real([](Exact, Exact b) { return 1 / b; }),
        real([](Exact a, Exact b) { return -(a / b) / b; }), true}},
  };
  return rules;
}

}  // namespace opbench::builtin

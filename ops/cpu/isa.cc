#include "opbench/ops/cpu/isa.h"

namespace opbench::ops {

#ifdef __x86_64__

Isa best_isa() {
  // Every processor with these three also has F16C, which not all compilers can ask about.
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2")) {
    return Isa::kBaseline;
  }
  const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
  return wide ? Isa::kAvx512 : Isa::kAvx2;
}

std::string_view name_of(Isa isa) {
  constexpr std::array<std::string_view, kIsaCount> kNames{"sse2", "avx2", "avx512"};
  return kNames[static_cast<std::size_t>(isa)];
}

#else

Isa best_isa() { return Isa::kBaseline; }

std::string_view name_of(Isa /*isa*/) { return "baseline"; }

#endif

std::span<const Isa> runnable_isas() {
  static constexpr std::array kAll{Isa::kBaseline, Isa::kAvx2, Isa::kAvx512};
  return {kAll.data(), static_cast<std::size_t>(best_isa()) + 1};
}

}  // namespace opbench::ops

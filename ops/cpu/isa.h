#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

namespace opbench::ops {

// Every loop is compiled for each of these instruction sets. Each includes the one before it.
enum class Isa { kBaseline, kAvx2, kAvx512 };

inline constexpr std::size_t kIsaCount = 3;

// Returns the widest instruction set that this processor runs.
Isa best_isa();

// Returns every instruction set up to the best.
std::span<const Isa> runnable_isas();

std::string_view name_of(Isa isa);

// `For<isa>::call<F>(args...)` is F compiled for that instruction set, with all it calls inlined.
template <Isa>
struct For {
  template <auto F, class... Args>
  __attribute__((flatten)) static void call(Args... args) {
    F(args...);
  }
};

#ifdef __x86_64__
#define OPBENCH_AVX2 "avx2,fma,f16c,bmi2"
#define OPBENCH_AVX512 OPBENCH_AVX2 ",avx512f,avx512vl,avx512bw,avx512dq"

template <>
struct For<Isa::kAvx2> {
  template <auto F, class... Args>
  __attribute__((flatten, target(OPBENCH_AVX2))) static void call(Args... args) {
    F(args...);
  }
};

template <>
struct For<Isa::kAvx512> {
  template <auto F, class... Args>
  __attribute__((flatten, target(OPBENCH_AVX512))) static void call(Args... args) {
    F(args...);
  }
};
#else
template <>
struct For<Isa::kAvx2> : For<Isa::kBaseline> {};
template <>
struct For<Isa::kAvx512> : For<Isa::kBaseline> {};
#endif

// Returns F compiled for each instruction set, indexed by Isa.
template <auto F, class... Args>
constexpr std::array<void (*)(Args...), kIsaCount> compile_for_each_isa(void (* /*F*/)(Args...)) {
  return {&For<Isa::kBaseline>::call<F, Args...>, &For<Isa::kAvx2>::call<F, Args...>,
          &For<Isa::kAvx512>::call<F, Args...>};
}

template <auto F>
inline constexpr auto kForEachIsa = compile_for_each_isa<F>(decltype(F){});

}  // namespace opbench::ops

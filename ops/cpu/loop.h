#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "opbench/ops/cpu/halves.h"
#include "opbench/ops/cpu/kernel.h"
#include "opbench/ops/cpu/lanes.h"
#include "opbench/ops/functors/vector.h"
#include "opbench/ops/wrapping.h"

#ifdef __CUDACC__
#define OPBENCH_UNROLL
#else
#define OPBENCH_UNROLL _Pragma("GCC unroll 4")
#endif

namespace opbench::ops {
namespace detail {

// This is a separate function because variables inside an `omp simd` loop become per-lane arrays.
template <class Function, class T, class... Inputs>
OPBENCH_INLINE void apply_at(const Function& function, std::int64_t i, T* first, T* second,
                             const Inputs*... inputs) {
  const auto result = function(inputs[i]...);
  if constexpr (requires { result.second; }) {
    first[i] = result.first;
    second[i] = result.second;
  } else {
    first[i] = static_cast<T>(result);
  }
}

template <class Function, class T, class... Inputs>
OPBENCH_INLINE bool apply_if_rare(const Function& function, std::int64_t count, T* out,
                                  const Inputs*... inputs) {
  std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t> found = 0;
#ifdef __clang__
#pragma clang loop vectorize(enable) vectorize_width(32 / sizeof(T)) interleave_count(2) \
    unroll(disable)
#else
#pragma omp simd reduction(| : found)
#endif
  for (std::int64_t i = 0; i < count; ++i) found |= function.is_rare(inputs[i]...) ? 1 : 0;
  if (found == 0) return false;
  const auto rare = [&](auto... elements) __attribute__((always_inline)) {
    return function.rare(elements...);
  };
#pragma omp simd
  for (std::int64_t i = 0; i < count; ++i) apply_at(rare, i, out, out, inputs...);
  return true;
}

template <std::int64_t Vectors, class Function, class T, class... Inputs>
OPBENCH_INLINE void apply_to_block(const Function& function, std::int64_t block, T* first,
                                   T* second, const Inputs*... inputs) {
  constexpr std::int64_t kLanes = kBlockBytes / sizeof(T);
  if constexpr (requires { requires Function::kHasRare; }) {
    if (apply_if_rare(function, kLanes, first + block, (inputs + block)...)) return;
  }
  // Taking a whole block at once interleaves its vectors, which hides a long formula's latency.
  for_lanes<kLanes, Vectors>([&](std::int64_t lane) __attribute__((always_inline)) {
    apply_at(function, block + lane, first, second, inputs...);
  });
}

template <std::int64_t Vectors, class Function, class T, class... Inputs>
OPBENCH_INLINE void apply_to_blocks(const Function& function, std::int64_t count, T* first,
                                    T* second, const Inputs*... inputs) {
  constexpr std::int64_t kLanes = kBlockBytes / sizeof(T);
  if constexpr (requires { requires Function::kOverlaps; }) {
    // The last block is computed first and stored last, since an output may be an input.
    const std::int64_t last = count - kLanes;
    if (last < 0) return;
    alignas(kBlockBytes) std::array<T, kLanes> end;
    apply_to_block<Vectors>(function, 0, end.data(), second, (inputs + last)...);
    for (std::int64_t block = 0; block < last; block += kLanes)
      apply_to_block<Vectors>(function, block, first, second, inputs...);
    // A plain copy would go through the stack in narrower pieces.
    using Half [[gnu::vector_size(kBlockBytes / 2), gnu::may_alias, gnu::aligned(1)]] =
        std::uint8_t;
    static_assert(alignof(Half) == 1);
    for (std::int64_t k = 0; k < 2; ++k)
      reinterpret_cast<Half*>(first + last)[k] = reinterpret_cast<const Half*>(end.data())[k];
  } else if constexpr (requires { requires Function::kIsBrief; }) {
    OPBENCH_UNROLL
    for (std::int64_t block = 0; block < count; block += kLanes)
      apply_to_block<Vectors>(function, block, first, second, inputs...);
  } else {
    for (std::int64_t block = 0; block < count; block += kLanes)
      apply_to_block<Vectors>(function, block, first, second, inputs...);
  }
}

template <std::int64_t Vectors, class Function, class T, std::size_t... I>
OPBENCH_INLINE void loop(const void* state, const Pointers& pointers, std::int64_t count) {
  const auto run = [&](const Function& function) __attribute__((always_inline)) {
    apply_to_blocks<Vectors>(function, count, static_cast<T*>(pointers.out[0]),
                             static_cast<T*>(pointers.out[1]),
                             static_cast<const T*>(pointers.in[I])...);
  };
  if constexpr (std::is_trivially_copyable_v<Function> && sizeof(Function) <= 64) {
    // A local copy stays in registers; through the pointer it could alias an output.
    std::array<std::byte, sizeof(Function)> bytes{};
    std::memcpy(bytes.data(), state, sizeof bytes);
    run(ops::bit_cast<Function>(bytes));
  } else {
    run(*static_cast<const Function*>(state));
  }
}

template <class Function, class T, Isa Set, std::size_t... I>
constexpr Loop loop_of(std::index_sequence<I...> /*inputs*/) {
  return &For<Set>::template call<&loop<kVectorsInBlock<Set>, Function, T, I...>, const void*,
                                  const Pointers&, std::int64_t>;
}

// Widens, computes and narrows one vector at a time, so that the vector stays in a register.
template <class Halves, class Function, std::size_t Outputs, std::size_t... I>
OPBENCH_INLINE void float16_loop(const void* state, const Pointers& pointers, std::int64_t count) {
  constexpr std::int64_t kLanes = Halves::kLanes;
  constexpr std::int64_t kBlock = kBlockBytes / sizeof(Float16);
  const Function function = *static_cast<const Function*>(state);
  const Pointers at = pointers;
  for (std::int64_t block = 0; block < count; block += kBlock) {
    OPBENCH_UNROLL
    for (std::int64_t k = 0; k < kBlock; k += kLanes) {
      [[maybe_unused]] alignas(kBlockBytes) std::array<std::array<float, kLanes>, kMaxInputs> in;
      alignas(kBlockBytes) std::array<std::array<float, kLanes>, kMaxOutputs> out;
      (Halves::widen(in[I].data(), static_cast<const Float16*>(at.in[I]) + block + k), ...);
#ifdef __clang__
      // Clang keeps the lanes in registers only if no loop indexes them.
#pragma unroll
#else
#pragma omp simd simdlen(kLanes)
#endif
      for (std::int64_t lane = 0; lane < kLanes; ++lane)
        apply_at(function, lane, out[0].data(), out[1].data(), in[I].data()...);
      for (std::size_t j = 0; j < Outputs; ++j)
        Halves::narrow(static_cast<Float16*>(at.out[j]) + block + k, out[j].data());
    }
  }
}

template <class Body, Isa Set, std::size_t... I>
constexpr Loop float16_loop_of(std::index_sequence<I...> /*inputs*/) {
  if constexpr (Halves<Set>::kLanes > 0) {
    return &For<Set>::template call<
        &float16_loop<Halves<Set>, WithScalars<Body, float>, Body::kOutputs, I...>, const void*,
        const Pointers&, std::int64_t>;
  } else {
    return nullptr;
  }
}

// Rounds to bfloat16, which is then the upper half of the word. Without scalars, a NaN can only be
// an input's or the processor's own. Its lower half is then zero, and rounding does it no harm.
template <bool HasScalars>
OPBENCH_INLINE std::uint32_t rounded_word(float value) {
  const auto word = bit_cast<std::uint32_t>(value);
  const std::uint32_t rounded = word + 0x7fff + ((word >> 16) & 1);
  return HasScalars && value != value ? word | 0x400000 : rounded;
}

template <bool HasScalars>
OPBENCH_INLINE std::uint32_t word_of(float low, float high) {
  return rounded_word<HasScalars>(low) >> 16 | (rounded_word<HasScalars>(high) & 0xffff0000);
}

// A word holds two bfloat16 elements. A shift widens one and a mask the other, so that no element
// moves to another lane.
template <class Body, std::size_t... I>
OPBENCH_INLINE void apply_to_word(const WithScalars<Body, float>& function, const Pointers& at,
                                  std::int64_t offset) {
  [[maybe_unused]] const auto load = [&](std::size_t k) __attribute__((always_inline)) {
    std::uint32_t word = 0;
    std::memcpy(&word, static_cast<const std::byte*>(at.in[k]) + offset, sizeof word);
    return word;
  };
  const auto store = [&](std::size_t k, float low, float high) __attribute__((always_inline)) {
    const std::uint32_t word = word_of<(Body::kScalars > 0)>(low, high);
    std::memcpy(static_cast<std::byte*>(at.out[k]) + offset, &word, sizeof word);
  };
  const auto low = function(bit_cast<float>(load(I) << 16)...);
  const auto high = function(bit_cast<float>(load(I) & 0xffff0000)...);
  if constexpr (Body::kOutputs == 2) {
    store(0, low.first, high.first);
    store(1, low.second, high.second);
  } else {
    store(0, low, high);
  }
}

template <class Body, std::size_t... I>
OPBENCH_INLINE void bfloat16_loop(const void* state, const Pointers& pointers, std::int64_t count) {
  constexpr std::int64_t kWords = kBlockBytes / 4;
  const auto function = *static_cast<const WithScalars<Body, float>*>(state);
  const Pointers at = pointers;
  for (std::int64_t block = 0; block < 2 * count; block += kBlockBytes) {
    for_lanes<kWords>([&](std::int64_t word) __attribute__((always_inline)) {
      apply_to_word<Body, I...>(function, at, block + 4 * word);
    });
  }
}

template <class Body>
struct OnBits {
  OPBENCH_INLINE auto operator()(std::uint16_t bits) const { return Body::on_bits(bits); }
};

#ifdef OPBENCH_HAS_VECTORS
// Goes on from byte `done` for as long as a vector of this size fits, and returns where it ends.
template <class Body, class T, std::int64_t Bytes, std::size_t... I>
OPBENCH_INLINE std::int64_t apply_to_vectors(const T* scalars, const Pointers& at,
                                             std::int64_t done, std::int64_t bytes) {
  using Vector = math::Vector<T, Bytes>;
  WithScalars<Body, Vector> function{};
  for (std::size_t k = 0; k != Body::kScalars; ++k) function.scalars[k] = scalars[k];
  const auto load = [&](std::size_t k) __attribute__((always_inline)) {
    Vector vector;
    std::memcpy(&vector, static_cast<const std::byte*>(at.in[k]) + done, Bytes);
    return vector;
  };
  for (; done + Bytes <= bytes; done += Bytes) {
    const auto results = bit_cast<std::array<Vector, Body::kOutputs>>(function(load(I)...));
    for (std::size_t k = 0; k < Body::kOutputs; ++k)
      std::memcpy(static_cast<std::byte*>(at.out[k]) + done, &results[k], Bytes);
  }
  return done;
}

// Long vectors spread the cost of a call of the C library.
template <class Body, class T, std::size_t... I>
OPBENCH_INLINE void vector_loop(const void* state, const Pointers& pointers, std::int64_t count) {
  const auto* scalars = static_cast<const T*>(state);
  const Pointers at = pointers;
  const std::int64_t bytes = count * std::int64_t{sizeof(T)};
  const std::int64_t done = apply_to_vectors<Body, T, 4 * kBlockBytes, I...>(scalars, at, 0, bytes);
  apply_to_vectors<Body, T, kBlockBytes, I...>(scalars, at, done, bytes);
}
#endif

template <class Function, class T, std::size_t... I>
__attribute__((flatten)) void scalar_loop(const void* state, const Pointers& pointers,
                                          std::int64_t count) {
  for (std::int64_t i = 0; i < count; ++i) {
    apply_at(*static_cast<const Function*>(state), i, static_cast<T*>(pointers.out[0]),
             static_cast<T*>(pointers.out[1]), static_cast<const T*>(pointers.in[I])...);
    asm volatile("");
  }
}

}  // namespace detail

// Returns the loops that apply a function object to `Inputs` arrays of T.
template <class Function, class T, std::size_t Inputs>
constexpr std::array<Loop, kIsaCount> loops_of() {
  constexpr auto kInputs = std::make_index_sequence<Inputs>();
  return {detail::loop_of<Function, T, Isa::kBaseline>(kInputs),
          detail::loop_of<Function, T, Isa::kAvx2>(kInputs),
          detail::loop_of<Function, T, Isa::kAvx512>(kInputs)};
}

template <class Function, class T, std::size_t Inputs>
constexpr Loop scalar_loop_of() {
  return []<std::size_t... I>(std::index_sequence<I...>) {
    return &detail::scalar_loop<Function, T, I...>;
  }
  (std::make_index_sequence<Inputs>());
}

template <class Body, class T>
constexpr std::array<Loop, kIsaCount> wide_loops_of() {
#ifdef OPBENCH_HAS_VECTORS
  if constexpr (std::is_floating_point_v<T> && requires { requires Body::kCallsLibm; }) {
    return []<std::size_t... I>(std::index_sequence<I...>) {
      return kForEachIsa<&detail::vector_loop<Body, T, I...>>;
    }
    (std::make_index_sequence<Body::kInputs>());
  }
#endif
  return loops_of<WithScalars<Body, T>, T, Body::kInputs>();
}

template <class Body, class T>
constexpr std::array<Loop, kIsaCount> narrow_loops_of() {
  constexpr bool kIsFused = Body::kIsCheap && !WithScalars<Body, float>::kHasRare;
  if constexpr (kIsOneOf<T, Float16, BFloat16> && requires { Body::on_bits({}); }) {
    return loops_of<detail::OnBits<Body>, std::uint16_t, 1>();
  } else if constexpr (std::is_same_v<T, BFloat16> && kIsFused) {
    return []<std::size_t... I>(std::index_sequence<I...>) {
      return kForEachIsa<&detail::bfloat16_loop<Body, I...>>;
    }
    (std::make_index_sequence<Body::kInputs>());
  } else if constexpr (std::is_same_v<T, Float16> && kIsFused) {
    constexpr auto kInputs = std::make_index_sequence<Body::kInputs>();
    return {nullptr, detail::float16_loop_of<Body, Isa::kAvx2>(kInputs),
            detail::float16_loop_of<Body, Isa::kAvx512>(kInputs)};
  } else {
    return {};
  }
}

// Returns a body's kernel for elements stored as T. 16-bit floats, and integers that the body does
// not take, borrow the loops of the float32 or float64 kernel.
template <class Body, class T>
constexpr Kernel kernel_of() {
  using Compute = ComputeOf<Body, T>;
  return {.loops = wide_loops_of<Body, Compute>(),
          .compute = dtype_of<Compute>(),
          .inputs = Body::kInputs,
          .outputs = Body::kOutputs,
          .domains = Body::kDomains,
          .scalar_loop = scalar_loop_of<WithScalars<Body, Compute>, Compute, Body::kInputs>(),
          .narrow_loops = narrow_loops_of<Body, T>(),
          .overlaps = WithScalars<Body, Compute>::kOverlaps};
}

template <class Body>
constexpr KernelTable kernels_of() {
  KernelTable table{};
  for (const DType dtype : kDTypes) {
    table[index_of(dtype)] = with_dtype(dtype, []<class T>() { return kernel_of<Body, T>(); });
  }
  return table;
}

}  // namespace opbench::ops

#undef OPBENCH_UNROLL

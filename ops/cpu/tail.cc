#include "opbench/ops/cpu/tail.h"

#include <cstring>
#include <utility>

#include "opbench/ops/cpu/runner.h"

namespace opbench::ops {
namespace {

// The processor forwards a store to a vector load only if that one store wrote the whole vector.
using Whole = std::uint64_t __attribute__((vector_size(kBlockBytes), may_alias));
using Half = std::uint64_t __attribute__((vector_size(kBlockBytes / 2), may_alias));

template <std::size_t Width>
OPBENCH_INLINE void fill(Half& half, const void* piece) {
  std::array<std::uint64_t, 4> words{};
  if constexpr (Width == 32) {
    // Clang ignores an alignment that follows the type instead of the name.
    using Unaligned [[gnu::vector_size(32), gnu::may_alias, gnu::aligned(1)]] = std::uint64_t;
    static_assert(alignof(Unaligned) == 1);
    half = *static_cast<const Unaligned*>(piece);
  } else if constexpr (Width == 16) {
    std::memcpy(words.data(), piece, Width);
    half = Half{words[0], words[1], words[0], words[1]};
  } else {
    std::memcpy(words.data(), piece, Width);
    const std::uint64_t word =
        words[0] * (~std::uint64_t{0} / (~std::uint64_t{0} >> (64 - 8 * Width)));
    half = Half{word, word, word, word};
  }
}

// The first and the last Width bytes together cover the tail. Every lane thus holds a real element,
// and takes no slow path that the data would not have taken.
template <Isa Set, std::size_t Inputs, std::size_t Outputs, std::size_t Width>
OPBENCH_INLINE void run_ends(Loop loop, const void* state, const Pointers& pointers,
                             std::int64_t offset, std::int64_t bytes, std::int64_t size) {
  if constexpr (Width > 1) {
    if (bytes < std::int64_t{Width})
      return run_ends<Set, Inputs, Outputs, Width / 2>(loop, state, pointers, offset, bytes, size);
  }
  struct alignas(kBlockBytes) Block {
    Half first;
    Half last;
  };
  std::array<Block, Inputs + Outputs> blocks;
  const std::int64_t last = offset + bytes - std::int64_t{Width};
  Pointers staged;
  for (std::size_t k = 0; k != Inputs; ++k) {
    Block ends;
    fill<Width>(ends.first, advance(pointers.in[k], offset));
    fill<Width>(ends.last, advance(pointers.in[k], last));
    if constexpr (Set == Isa::kAvx512) {
      *reinterpret_cast<Whole*>(&blocks[k]) =
          __builtin_shufflevector(ends.first, ends.last, 0, 1, 2, 3, 4, 5, 6, 7);
    } else {
      blocks[k].first = ends.first;
      blocks[k].last = ends.last;
    }
    staged.in[k] = &blocks[k];
  }
  for (std::size_t k = 0; k < Outputs; ++k) staged.out[k] = &blocks[Inputs + k];
  loop(state, staged, kBlockBytes >> __builtin_ctzll(static_cast<std::uint64_t>(size)));
  for (std::size_t k = 0; k < Outputs; ++k) {
    std::memcpy(advance(pointers.out[k], offset), &blocks[Inputs + k].first, Width);
    std::memcpy(advance(pointers.out[k], last), &blocks[Inputs + k].last, Width);
  }
}

template <Isa Set, std::size_t... I>
constexpr std::array<TailLoop, sizeof...(I)> tail_loops(std::index_sequence<I...> /*arities*/) {
  return {&For<Set>::template call<
      &run_ends<Set, I / kMaxOutputs, I % kMaxOutputs + 1, sizeof(Half)>>...};
}

}  // namespace

TailLoop find_tail_loop(std::size_t inputs, std::size_t outputs, Isa isa) {
  constexpr auto kArities = std::make_index_sequence<(kMaxInputs + 1) * kMaxOutputs>();
  static constexpr std::array kTable{tail_loops<Isa::kBaseline>(kArities),
                                     tail_loops<Isa::kAvx2>(kArities),
                                     tail_loops<Isa::kAvx512>(kArities)};
  return kTable[static_cast<std::size_t>(isa)][inputs * kMaxOutputs + outputs - 1];
}

}  // namespace opbench::ops

#include "opbench/ops/cpu/lines.h"

#include "opbench/ops/cpu/half_sums.h"

namespace opbench::ops::lines {
namespace {

template <class F, Pass Way, class Line>
OPBENCH_INLINE void run_block(const Block& block) {
  Line line(block);
  const std::int64_t slabs = block.tile.slabs;
  if constexpr (std::is_void_v<Unfinished<F, Way, Line>>) {
    for (std::int64_t slab = 0; slab < slabs; ++slab) {
      line.move_to(slab);
      start_pass<F, Way>(line);
    }
  } else {
    // A short row would wait for its statistics, so several are started before any is finished.
    std::array<Unfinished<F, Way, Line>, 8> started;
    const std::int64_t group = block.tile.length <= 256 ? std::ssize(started) : 1;
    for (std::int64_t first = 0; first < slabs; first += group) {
      const std::int64_t count = std::min(group, slabs - first);
      for (std::int64_t k = 0; k < count; ++k) {
        line.move_to(first + k);
        started.begin()[k] = start_pass<F, Way>(line);
      }
      for (std::int64_t k = 0; k < count; ++k) {
        line.move_to(first + k);
        F::finish(line, started.begin()[k]);
      }
    }
  }
}

// In its own copy of the loop, the compiler leaves out all that a short row has no use for.
template <class F, Pass Way, class T>
OPBENCH_INLINE void run_rows(const Block& shared) {
  const Block block = shared;
  if (Row<T>::is_short(block.tile.length)) return run_block<F, Way, Row<T>>(block);
  run_block<F, Way, Row<T>>(block);
}

struct BlockLoops {
  std::array<BlockLoop, kIsaCount> rows{};
  std::array<BlockLoop, kIsaCount> columns{};
};

constexpr auto kBlockLoops = tabulate<BlockLoops>(Functors(), []<class F, Pass Way, class T>() {
  BlockLoops loops{kForEachIsa<&run_rows<F, Way, T>>};
  if constexpr (kTakesColumns<F>) loops.columns = kForEachIsa<&run_block<F, Way, Columns<T>>>;
  return loops;
});

}  // namespace

BlockLoop find_block_loop(const Stage& stage, Isa isa) {
  const BlockLoops& loops =
      kBlockLoops[stage.functor][static_cast<std::size_t>(stage.pass)][index_of(stage.compute)];
  return (stage.cut.width == 1 ? loops.rows : loops.columns)[static_cast<std::size_t>(isa)];
}

BlockLoop find_loop_for_halves([[maybe_unused]] const Stage& stage, [[maybe_unused]] Isa isa) {
#ifdef __x86_64__
  const auto loop_of = [&]<class F>() -> BlockLoop {
    return stage.cut.width == 1
               ? For<Isa::kAvx2>::call<&run_block<F, Pass::kForward, HalfRow>, const Block&>
               : For<Isa::kAvx2>::call<&run_block<F, Pass::kForward, HalfColumns>, const Block&>;
  };
  if (isa == Isa::kBaseline || stage.inputs[0].dtype != DType::kFloat16 ||
      stage.pass != Pass::kForward)
    return nullptr;
  if (stage.functor == functor_named(Sum::info.name)) return loop_of.operator()<Sum>();
  if (stage.functor == functor_named(Mean::info.name)) return loop_of.operator()<Mean>();
#endif
  return nullptr;
}

}  // namespace opbench::ops::lines

#include "opbench/ops/cpu/lines.h"

namespace opbench::ops::lines {
namespace {

template <class F, Pass Way, class Line>
OPBENCH_INLINE void run_block(const Block& block) {
  Line line(block);
  for (std::int64_t slab = 0, slabs = block.tile.slabs; slab < slabs; ++slab) {
    line.move_to(slab);
    run_pass<F, Way>(line);
  }
}

struct BlockLoops {
  std::array<BlockLoop, kIsaCount> rows{};
  std::array<BlockLoop, kIsaCount> columns{};
};

constexpr auto kBlockLoops = tabulate<BlockLoops>(Functors(), []<class F, Pass Way, class T>() {
  BlockLoops loops{kForEachIsa<&run_block<F, Way, Row<T>>>};
  if constexpr (kTakesColumns<F>) loops.columns = kForEachIsa<&run_block<F, Way, Columns<T>>>;
  return loops;
});

}  // namespace

BlockLoop find_block_loop(const Stage& stage, Isa isa) {
  const BlockLoops& loops =
      kBlockLoops[stage.functor][static_cast<std::size_t>(stage.pass)][index_of(stage.compute)];
  return (stage.cut.width == 1 ? loops.rows : loops.columns)[static_cast<std::size_t>(isa)];
}

}  // namespace opbench::ops::lines

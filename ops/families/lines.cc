// This file runs the stages of an operator over lines on the CPU.

#include "opbench/ops/cpu/lines.h"

#include <deque>

#include "opbench/ops/cpu/gather.h"
#include "opbench/ops/cpu/parallel.h"
#include "opbench/ops/families/composite.h"

namespace opbench::ops {
namespace lines {
namespace {

constexpr std::int64_t kMostWorkers = 64;
constexpr std::int64_t kRunsAhead = 4;
constexpr std::int64_t kPageBytes = 4096;

// A region is the part of an operand that a tile has: runs of elements that lie `step` apart.
struct Region {
  std::int64_t start = 0;
  std::int64_t runs = 1;
  std::int64_t run = 0;
  std::int64_t step = 0;
};

Region region_of(const Cut& cut, const Tile& tile, Role role, bool is_output) {
  if (role == Role::kPosition)
    return {is_output ? tile.slab / cut.tile_slabs * cut.length : 0, 1, cut.length};
  if (role == Role::kLine) {
    const std::int64_t row = is_output ? tile.slab * cut.segments + tile.segment : tile.slab;
    return {row * cut.width + tile.column, 1, tile.slabs * tile.width};
  }
  const std::int64_t start = (tile.slab * cut.length + tile.position) * cut.width + tile.column;
  if (tile.width == cut.width) return {start, 1, tile.slabs * tile.length * tile.width};
  return {start, tile.length, tile.width, cut.width};
}

// A port connects an operand to the loop. One that the loop cannot use as it is has a place in each
// thread's scratch space.
struct Port {
  Array array;
  Role role;
  bool is_output;
  std::int64_t compute_size;
  Transfer transfer = nullptr;
  std::int64_t place = -1;
};

class StageRunner {
 public:
  StageRunner(const Stage& stage, Isa isa)
      : stage_(stage), loop_(find_loop_for_halves(stage, isa)) {
    const bool reads_halves = loop_ != nullptr;
    if (!reads_halves) loop_ = find_block_loop(stage, isa);
    const Signature& signature = signature_of(stage);
    for (std::size_t k = 0; k < kMostOperands; ++k) {
      inputs_[k] = open(stage.inputs[k], signature.inputs[k], false,
                        reads_halves ? DType::kFloat16 : stage.compute, isa);
      outputs_[k] = open(stage.outputs[k], signature.outputs[k], true, stage.compute, isa);
    }
    // Every pass can work in place, which spares the cache.
    for (const Port& input : inputs_) {
      if (input.role == outputs_[0].role && input.role == Role::kElement && input.place >= 0 &&
          outputs_[0].place >= 0)
        outputs_[0].place = input.place;
    }
    positions_ = open(stage.positions, signature.gives_position ? Role::kLine : Role::kAbsent, true,
                      DType::kInt64, isa);
    joins_tiles_ = scratch_bytes_ == 0 && stage.cut.segments * stage.cut.bands == 1 &&
                   signature.outputs[1] == Role::kAbsent;
  }

  const Cut& cut() const { return stage_.cut; }
  std::int64_t scratch_bytes() const { return scratch_bytes_; }

  void run(std::int64_t begin, std::int64_t end, void* scratch) const {
    const Cut& cut = stage_.cut;
    if (begin == end) return;
    for (const Port& input : inputs_) {
      if (input.role == Role::kPosition) exchange(input, {}, scratch);
    }
    if (joins_tiles_) {
      const std::int64_t slab = begin * cut.tile_slabs;
      return run({.slab = slab,
                  .slabs = std::min(end * cut.tile_slabs, cut.slabs) - slab,
                  .length = cut.length,
                  .width = cut.width},
                 scratch);
    }
    for (; begin < end; ++begin) run(cut.tile(begin), scratch);
  }

 private:
  Port open(const Array& array, Role role, bool is_output, DType compute, Isa isa) {
    Port port{array, role, is_output, size_of(compute)};
    const bool overwrites = array.request == Request::kWrite || array.request == Request::kInplace;
    if (role == Role::kAbsent || (array.dtype == compute && (!is_output || overwrites)))
      return port;
    port.transfer = is_output ? find_store(array.dtype, compute, array.request, isa)
                              : find_conversion(compute, array.dtype, isa);
    const Region most = region_of(stage_.cut, stage_.cut.tile(0), role, is_output);
    port.place = scratch_bytes_;
    scratch_bytes_ += (most.runs * most.run * port.compute_size + kPageBytes - 1) & -kPageBytes;
    return port;
  }

  void* address(const Port& port, const Tile& tile, void* scratch) const {
    if (port.role == Role::kAbsent) return nullptr;
    if (port.place >= 0) return advance(scratch, port.place);
    return advance(port.array.data, region_of(stage_.cut, tile, port.role, port.is_output).start *
                                        port.compute_size);
  }

  void exchange(const Port& port, const Tile& tile, void* scratch) const {
    if (port.transfer == nullptr) return;
    const auto [start, runs, run, step] = region_of(stage_.cut, tile, port.role, port.is_output);
    const std::int64_t size = size_of(port.array.dtype);
    for (std::int64_t k = 0; k < runs && run > 0; ++k) {
      void* stored = advance(port.array.data, (start + k * step) * size);
      // Runs are too short, and too far apart, for the processor to fetch ahead by itself.
      for (std::int64_t byte = 0; k + kRunsAhead < runs && byte < run * size; byte += kBlockBytes)
        __builtin_prefetch(advance(stored, kRunsAhead * step * size + byte));
      void* staged = advance(scratch, port.place + k * run * port.compute_size);
      port.is_output ? port.transfer(stored, staged, run) : port.transfer(staged, stored, run);
    }
  }

  void run(const Tile& tile, void* scratch) const {
    const auto step = [&](const Port& port) {
      return port.place < 0 ? stage_.cut.width : tile.width;
    };
    Block block{.tile = tile,
                .input_step = step(inputs_[0]),
                .output_step = step(outputs_[0]),
                .positions = static_cast<std::int64_t*>(address(positions_, tile, scratch)),
                .count = stage_.count,
                .scalar = stage_.scalar};
    if (stage_.earlier_positions != nullptr) {
      block.earlier_positions =
          stage_.earlier_positions + region_of(stage_.cut, tile, Role::kElement, false).start;
    }
    for (std::size_t k = 0; k < kMostOperands; ++k) {
      if (inputs_[k].role != Role::kPosition) exchange(inputs_[k], tile, scratch);
      block.inputs[k] = address(inputs_[k], tile, scratch);
      block.outputs[k] = address(outputs_[k], tile, scratch);
    }
    loop_(block);
    exchange(outputs_[0], tile, scratch);
    exchange(positions_, tile, scratch);
  }

  Stage stage_;
  BlockLoop loop_;
  std::array<Port, kMostOperands> inputs_{};
  std::array<Port, kMostOperands> outputs_{};
  Port positions_{};
  std::int64_t scratch_bytes_ = 0;
  bool joins_tiles_;  // The loop can take any number of tiles as one.
};

class LineTask : public Task {
 public:
  LineTask(const Operator& op, const Call& call, Isa isa) {
    for (Stage stage : stages_of(op, call, kMostWorkers, [&](std::size_t bytes) {
           return allocate(static_cast<std::int64_t>(bytes));
         })) {
      if (stages_.empty()) weight_ = signature_of(stage).weight;
      if (!plan_copies(stage, isa)) continue;
      scratch_bytes_ = std::max(scratch_bytes_, stages_.emplace_back(stage, isa).scratch_bytes());
    }
    const DType dtype = call.inputs[0].dtype;
    copier_.emplace(op.kernel(call.pass, dtype), &kNoScalars,
                    Binding{dtype, dtype, {call.outputs[0].request}}, isa);
  }

  void run(int threads) override {
    if (!stages_.empty()) run_stages(copies_ ? 1 : threads);
    if (!copies_) return;
    copies_->set_team(team());
    copies_->run(threads);
  }

  // A line costs about as much to start and finish as 32 more elements would.
  Workload workload() const override {
    if (copies_) return copies_->workload();
    const Cut cut = stages_.empty() ? Cut{} : stages_[0].cut();
    const auto run =
        static_cast<double>(std::max<std::int64_t>(cut.width == 1 ? cut.length : cut.width, 1));
    return {&*copier_, cut.slabs * cut.length * cut.width, weight_ * (1 + 32 / run),
            length_class(cut.length) << 8 | length_class(cut.width),
            std::max<std::int64_t>(cut.tiles, 1)};
  }

 private:
  // If a pass gives one value all along a line, that is converted once and then copied. Returns
  // whether the stage, which this may change, is still needed.
  bool plan_copies(Stage& stage, Isa isa) {
    constexpr std::int64_t kLeastLength = 8;
    static constexpr std::int64_t kZero = 0;
    const Signature& signature = signature_of(stage);
    const auto [data, dtype, request] = stage.outputs[0];
    const Cut cut = stage.cut;
    if (signature.inputs != kSpreads.inputs || request != Request::kWrite ||
        cut.length < kLeastLength)
      return true;
    const Output result{{data, dtype, {cut.slabs, cut.length, cut.width}}, request};
    if (signature.gives_zeros) {
      copies_ = gather_task(&kZero, {}, result, isa);
      return false;
    }
    const Strides strides{cut.width, 0, 1};
    if (stage.functor == functor_named(Sum::info.name)) {
      copies_ = gather_task(stage.inputs[0].data, strides, result, isa);
      return false;
    }
    stage = once_per_line(stage, allocate_like(data, cut.slabs * cut.width * size_of(dtype)));
    copies_ = gather_task(stage.outputs[0].data, strides, result, isa);
    return true;
  }

  void run_stages(int threads) {
    const std::int64_t tiles = stages_[0].cut().tiles;
    const std::int64_t workers = std::clamp<std::int64_t>(tiles, 1, threads);
    while (std::ssize(scratch_) < workers)
      scratch_.push_back(scratch_bytes_ == 0 ? nullptr : allocate_like(nullptr, scratch_bytes_));
    parallel_for(
        threads, tiles, 1,
        [this, threads](std::int64_t begin, std::int64_t end) {
          stages_[0].run(begin, end, scratch_.begin()[threads > 1 ? omp_get_thread_num() : 0]);
        },
        team());
    for (const StageRunner& stage : std::span(stages_).subspan(1))
      stage.run(0, stage.cut().tiles, scratch_[0]);
  }

  void* allocate(std::int64_t bytes) {
    return View(memory_.emplace_back(DType::kUInt8, Shape{bytes})).data;
  }

  // Returns memory at the same place within a page as `other`. A loop is slow if it reads just
  // behind where it writes within a page.
  void* allocate_like(const void* other, std::int64_t bytes) {
    void* memory = allocate(bytes + kPageBytes);
    return advance(memory, (bit_cast<std::intptr_t>(other) - bit_cast<std::intptr_t>(memory)) &
                               (kPageBytes - 1));
  }

  std::deque<Tensor> memory_;
  std::vector<StageRunner> stages_;
  std::int64_t scratch_bytes_ = 0;
  std::vector<void*> scratch_;  // Each thread that has work has its own.
  double weight_ = 1;
  std::optional<Runner> copier_;
  std::unique_ptr<Task> copies_;
};

}  // namespace
}  // namespace lines

std::unique_ptr<Task> bind_lines(const Operator& op, const Call& call, Isa isa) {
  return std::make_unique<lines::LineTask>(op, call, isa);
}

}  // namespace opbench::ops

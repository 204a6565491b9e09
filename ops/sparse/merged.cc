#include <algorithm>

#include "opbench/ops/families/composite.h"
#include "opbench/ops/sparse/merge.h"
#include "opbench/ops/sparse/tasks.h"

namespace opbench::ops::sparse {
namespace {

// First the patterns are merged. Then each input's entries are picked in the result's order, with
// zeros where it has none, and go through the operator's loop from left to right.
class MergedTask : public PartlySerialTask {
 public:
  MergedTask(const Operator& op, const StoredCall& call, Isa isa)
      : output_(call.operands.outputs[0]),
        width_(entry_width(call.patterns[0].storage, output_.shape)),
        form_(form_of(call) ^ kMergedForm),
        merge_(call.patterns, output_.shape, op.info.sparsity == Sparsity::kProduct, call.rooms[0]),
        kernel_(op.kernel(Pass::kForward, output_.dtype)),
        runner_(kernel_, &kNoScalars, {output_.dtype, output_.dtype}, isa),
        accumulator_(kernel_, &kNoScalars, {kernel_.compute, kernel_.compute}, isa),
        load_(find_conversion(kernel_.compute, output_.dtype, isa)),
        store_(find_conversion(output_.dtype, kernel_.compute, isa)) {
    for (std::size_t k = 0; k < call.patterns.size(); ++k) {
      const void* values = call.patterns[k].entries() > 0 ? call.operands.inputs[k].data : nullptr;
      pickers_.push_back({values, size_of(output_.dtype), width_});
    }
  }

  void run(int threads) override {
    const std::int64_t entries = merge_.run(threads, team());
    parallel_for(
        threads, entries * width_, kGrain,
        [this](std::int64_t begin, std::int64_t end) {
          const std::int64_t chunk = kChunkBytes / size_of(kernel_.compute);
          for (std::int64_t count = 0; begin < end; begin += count) {
            count = pickers_[0].next_count(begin, std::min(chunk, end - begin));
            run_chunk(begin, count);
          }
        },
        team());
  }

  void run_serial_part() override {
    if (!merge_.shares_out()) merge_.run(1, team());
  }

  // Where entries are narrow the merge is most of the work, and threads help only if they share it.
  Workload workload() const override {
    const bool is_serial = width_ * size_of(output_.dtype) < kBlockBytes && !merge_.shares_out();
    // The loop runs over the result, which for a product may be far smaller than the inputs.
    const std::int64_t looped =
        merge_.expected_entries() * width_ * std::max<std::int64_t>(std::ssize(pickers_) - 1, 1);
    return {&runner_, looped + merge_.input_entries(), 1, form_, is_serial ? 1 : 0};
  }

 private:
  void run_chunk(std::int64_t begin, std::int64_t count) const {
    const std::int64_t entry = begin / width_;
    const auto fetch = [&](std::size_t k, Chunk& scratch) {
      return pickers_[k].fetch(merge_.sources(k) + entry, begin, count, scratch);
    };
    void* out = advance(output_.data, begin * size_of(output_.dtype));
    Chunk first;
    Chunk second;
    if (pickers_.size() == 2)
      return runner_.run({{fetch(0, first), fetch(1, second)}, {out}}, 0, count);

    // A longer sum stays in the kernel's dtype, so that it rounds once.
    Chunk sum;
    load_(&sum, fetch(0, first), count);
    for (std::size_t k = 1; k < pickers_.size(); ++k) {
      const void* term = fetch(k, first);
      if (kernel_.compute != output_.dtype) load_(&second, std::exchange(term, &second), count);
      accumulator_.run({{&sum, term}, {&sum}}, 0, count);
    }
    store_(out, &sum, count);
  }

  Output output_;
  std::int64_t width_;
  std::uint32_t form_;
  Merge merge_;
  const Kernel& kernel_;
  Runner runner_;
  Runner accumulator_;
  Transfer load_;
  Transfer store_;
  std::vector<Picker> pickers_;
};

// This runs one task for each output that is wanted.
class MergedTasks : public PartlySerialTask {
 public:
  MergedTasks(const Operator& op, const StoredCall& call, Isa isa)
      : idle_(op.kernel(Pass::kForward, call.operands.inputs[0].dtype), &kNoScalars,
              {call.operands.inputs[0].dtype, call.operands.inputs[0].dtype}, isa) {
    const Call& operands = call.operands;
    for (std::size_t k = 0; k < operands.outputs.size(); ++k) {
      if (operands.outputs[k].request == Request::kNull) continue;
      if (operands.pass == Pass::kForward) {
        parts_.push_back(std::make_unique<MergedTask>(op, call, isa));
        continue;
      }
      // A gradient of a product is the incoming one times the other factor.
      const std::array inputs{operands.inputs[0], operands.inputs[2 - k]};
      const StoredCall product{{Pass::kForward, inputs, operands.outputs.subspan(k, 1)},
                               {call.patterns[0], call.patterns[2 - k]},
                               {call.rooms[k]}};
      parts_.push_back(std::make_unique<MergedTask>(op, product, isa));
    }
  }

  void run(int threads) override {
    for (const auto& part : parts_) {
      part->set_team(team());
      part->run(threads);
    }
  }

  void run_serial_part() override {
    for (const auto& part : parts_) part->run_serial_part();
  }

  // Each part forks for itself, so one of them stands for all.
  Workload workload() const override {
    return parts_.empty() ? Workload{&idle_} : parts_[0]->workload();
  }

 private:
  Runner idle_;
  std::vector<std::unique_ptr<MergedTask>> parts_;
};

}  // namespace

std::unique_ptr<Task> merged_task(const Operator& op, const StoredCall& call, Isa isa) {
  if (suits_csr_union(op, call)) return csr_union_task(op, call, isa);
  return std::make_unique<MergedTasks>(op, call, isa);
}

}  // namespace opbench::ops::sparse

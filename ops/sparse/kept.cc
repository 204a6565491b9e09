#include <algorithm>

#include "opbench/ops/cpu/parallel.h"
#include "opbench/ops/sparse/tasks.h"

namespace opbench::ops::sparse {
namespace {

class KeptTask : public PartlySerialTask {
 public:
  KeptTask(const Operator& op, const StoredCall& call, Isa isa)
      : loop_(op, call.operands, isa),
        shape_(call.operands.inputs[0].shape),
        size_(size_of(call.operands.inputs[0].dtype)),
        form_(form_of(call)) {
    for (std::size_t k = 0; k < call.patterns.size(); ++k) {
      if (call.patterns[k].is_sparse()) {
        sparse_ = k;
        pattern_ = call.patterns[k];
        values_ = call.operands.inputs[k].data;
      } else {
        dense_ = call.operands.inputs[k].data;
      }
    }
    width_ = entry_width(pattern_.storage, shape_);
    for (std::size_t k = 0; k < call.rooms.size(); ++k) {
      if (call.operands.outputs[k].request != Request::kNull) rooms_.push_back(call.rooms[k]);
    }
  }

  void run_serial_part() override {
    for (const Room& room : rooms_) {
      *room.stored = pattern_.entries();
      if (pattern_.storage == Storage::kCsr && room.offsets != pattern_.offsets)
        std::copy_n(pattern_.offsets, shape_[0] + 1, room.offsets);
    }
  }

  void run(int threads) override {
    run_serial_part();
    if (width_ == 0) return copy_indices(0, pattern_.entries());
    parallel_for(
        threads, workload().elements, kGrain,
        [this](std::int64_t begin, std::int64_t end) {
          // Each thread takes the entries that start in its share.
          copy_indices((begin + width_ - 1) / width_, (end + width_ - 1) / width_);
          if (dense_ != nullptr) return run_with_dense(begin, end);
          loop_.run({advance(values_, begin * size_)}, begin, end - begin);
        },
        team());
  }

  Workload workload() const override {
    return {&loop_.runner(), rooms_.empty() ? 0 : pattern_.entries() * width_, 1, form_};
  }

 private:
  void copy_indices(std::int64_t begin, std::int64_t end) const {
    const std::int64_t* indices = pattern_.indices.data();
    for (const Room& room : rooms_) {
      if (room.indices.data() != indices)
        std::copy(indices + begin, indices + end, room.indices.data() + begin);
    }
  }

  void run_with_dense(std::int64_t begin, std::int64_t end) const {
    const Picker picker{dense_, size_, width_};
    const bool is_csr = pattern_.storage == Storage::kCsr;
    std::int64_t row = is_csr ? element_at(pattern_, shape_, begin) / shape_[1] : 0;
    std::array<std::int64_t, kChunkBytes> elements;
    Chunk scratch;
    for (std::int64_t count = 0; begin < end; begin += count) {
      count = picker.next_count(begin, std::min(loop_.chunk(), end - begin));
      const std::int64_t* list = pattern_.indices.data() + begin / width_;
      if (is_csr) {
        for (std::int64_t i = 0; i < count; ++i) {
          while (pattern_.offsets[row + 1] <= begin + i) ++row;
          elements[static_cast<std::size_t>(i)] = row * shape_[1] + list[i];
        }
        list = elements.data();
      }
      std::array<const void*, kMaxInputs> inputs{};
      inputs[sparse_] = advance(values_, begin * size_);
      inputs[1 - sparse_] = picker.fetch(list, begin, count, scratch);
      loop_.run(inputs, begin, count);
    }
  }

  BoundLoop loop_;
  Shape shape_;
  std::int64_t size_;
  std::uint32_t form_;
  std::size_t sparse_ = 0;  // This is the index of the sparse input.
  Pattern pattern_;
  const void* values_ = nullptr;
  const void* dense_ = nullptr;  // This is the other input, if there is one.
  std::int64_t width_ = 0;
  std::vector<Room> rooms_;
};

}  // namespace

std::unique_ptr<Task> kept_task(const Operator& op, const StoredCall& call, Isa isa) {
  return std::make_unique<KeptTask>(op, call, isa);
}

}  // namespace opbench::ops::sparse

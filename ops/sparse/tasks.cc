#include "opbench/ops/sparse/tasks.h"

#include <algorithm>
#include <cstring>

#include "opbench/ops/tuning/probes.h"

namespace opbench::ops::sparse {
namespace {

// A row of at least this many bytes is worth its own call of the loop.
constexpr std::int64_t kWideRowBytes = 512;

constexpr Chunk kZeros{};

// The rules about memory do not hold for whole shapes, so the dense check sees empty tensors.
ElementwiseCall check_without_elements(const Operator& op, const Call& call) {
  std::vector<ConstView> inputs(call.inputs.begin(), call.inputs.end());
  std::vector<Output> outputs(call.outputs.begin(), call.outputs.end());
  for (ConstView& input : inputs) input.shape = {0};
  for (Output& output : outputs) output.shape = {0};
  return check_elementwise(op, {call.pass, inputs, outputs, call.scalars});
}

// Whether an entry is there is as good as random, so this must not branch on it.
template <class Bits>
void pick_elements(const void* values, const std::int64_t* list, std::int64_t count, void* to) {
  constexpr auto kSize = static_cast<std::int64_t>(sizeof(Bits));
  for (std::int64_t i = 0; i < count; ++i) {
    const std::int64_t is_there = ~(list[i] >> 63);
    Bits bits = 0;
    std::memcpy(&bits, advance(values, (list[i] & is_there) * kSize), sizeof bits);
    bits &= static_cast<Bits>(is_there);
    std::memcpy(advance(to, i * kSize), &bits, sizeof bits);
  }
}

class SerialPart : public Task {
 public:
  explicit SerialPart(PartlySerialTask& whole) : whole_(whole) {}

  void run(int /*threads*/) override { whole_.run_serial_part(); }
  Workload workload() const override { return whole_.workload(); }

 private:
  PartlySerialTask& whole_;
};

}  // namespace

double time_shared_part(Task& task) {
  const double whole_ns = time_task(task);
  auto* partly_serial = dynamic_cast<PartlySerialTask*>(&task);
  if (partly_serial == nullptr) return whole_ns;
  SerialPart part(*partly_serial);
  // What the serial part wrote must travel to the other cores, which takes about as long again.
  // That undoes the gain from sharing twice as much work. Noise must not make the work seem free.
  return std::max(whole_ns - 3 * time_task(part), whole_ns / 10);
}

BoundLoop::BoundLoop(const Operator& op, const Call& call, Isa isa)
    : checked_(check_without_elements(op, call)),
      runner_(op.kernel(call.pass, checked_.kernel), checked_.scalars.get(), checked_.binding,
              isa) {
  for (std::size_t k = 0; k < call.outputs.size(); ++k) {
    if (checked_.binding.requests[k] != Request::kNull) outputs_[k] = call.outputs[k].data;
  }
}

void BoundLoop::run(const std::array<const void*, kMaxInputs>& inputs, std::int64_t begin,
                    std::int64_t count) const {
  Pointers pointers{inputs};
  for (std::size_t k = 0; k < kMaxOutputs; ++k) {
    if (outputs_[k] != nullptr)
      pointers.out[k] = advance(outputs_[k], begin * size_of(checked_.binding.output));
  }
  if (outputs_ != decltype(outputs_){}) runner_.run(pointers, 0, count);
}

std::uint32_t form_of(const StoredCall& call) {
  const auto octave = [](std::int64_t value) {
    return static_cast<std::uint32_t>(std::bit_width(static_cast<std::uint64_t>(value)));
  };
  std::uint32_t form = 1;
  for (std::size_t k = 0; k < call.patterns.size(); ++k) {
    const Pattern& pattern = call.patterns[k];
    const Shape& shape = call.operands.inputs[k].shape;
    form = form * 3 + static_cast<std::uint32_t>(pattern.storage);
    if (!pattern.is_sparse()) continue;
    form = form * 193 + length_class(shape.with(0, 1).elements());
    form = form * 61 + octave(most_entries(pattern.storage, shape) / (pattern.entries() + 1));
  }
  return form | 1U << 31;
}

std::int64_t Picker::next_count(std::int64_t begin, std::int64_t most) const {
  return width * size < kWideRowBytes ? most : std::min(most, width - begin % width);
}

const void* Picker::fetch(const std::int64_t* list, std::int64_t begin, std::int64_t count,
                          Chunk& scratch) const {
  if (values == nullptr) return &kZeros;
  if (width == 1) {
    const auto pick = size == 1   ? pick_elements<std::uint8_t>
                      : size == 2 ? pick_elements<std::uint16_t>
                      : size == 4 ? pick_elements<std::uint32_t>
                                  : pick_elements<std::uint64_t>;
    pick(values, list, count, &scratch);
    return &scratch;
  }
  const auto piece = [&](std::int64_t entry, std::int64_t column) -> const void* {
    return entry < 0 ? &kZeros : advance(values, (entry * width + column) * size);
  };
  std::int64_t column = begin % width;
  if (column + count <= width) return piece(*list, column);
  for (std::int64_t done = 0; done < count; done += width - std::exchange(column, 0)) {
    std::memcpy(advance(&scratch, done * size), piece(*list++, column),
                static_cast<std::size_t>(std::min(width - column, count - done) * size));
  }
  return &scratch;
}

}  // namespace opbench::ops::sparse

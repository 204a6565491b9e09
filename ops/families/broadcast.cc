#include <algorithm>
#include <cstring>

#include "opbench/ops/checks.h"
#include "opbench/ops/families/composite.h"
#include "opbench/ops/families/rules.h"
#include "opbench/ops/families/stretch.h"
#include "opbench/ops/ops.h"

namespace opbench::ops {
namespace {

class BroadcastTask : public Task {
 public:
  BroadcastTask(const Kernel& kernel, const Call& call, const Shape& shape, Isa isa)
      : inputs_{call.inputs[0].data, call.inputs[1].data},
        stretches_{Stretch(call.inputs[0].shape, shape), Stretch(call.inputs[1].shape, shape)},
        output_(call.outputs[0].data),
        dtype_(call.inputs[0].dtype),
        count_(call.outputs[0].request == Request::kNull ? 0 : shape.elements()),
        isa_(isa),
        way_(choose_way()),
        streams_(should_stream()),
        runner_(kernel, &kNoScalars, {dtype_, dtype_, {call.outputs[0].request}}, isa) {}

  void run(int threads) override {
    parallel_for(
        threads, count_, kGrain,
        [this](std::int64_t begin, std::int64_t end) {
          if (way_ == Way::kChunks) return run_chunks(begin, end);
          const std::size_t k = stretches_[0].is_stretched() ? 0 : 1;
          way_ == Way::kRows ? run_rows(k, begin, end) : run_tiles(k, begin, end);
          if (streams_) finish_streaming();
        },
        team());
  }

  Workload workload() const override {
    return {&runner_, count_, 1, 1 + (stretches_[0].form() << 10 | stretches_[1].form())};
  }

 private:
  enum class Way { kRows, kTiles, kChunks };

  // So many bytes are worth a call of the loop.
  static constexpr std::int64_t kLongBytes = kChunkBytes / 4;
  // A tile is worth filling if its row comes round so often.
  static constexpr std::int64_t kTileRepeats = 16;
  // Over so many bytes, filling a tile takes no time to speak of.
  static constexpr std::int64_t kLongSpanBytes = 2 * kChunkBytes;

  Way choose_way() const {
    if (stretches_[0].is_stretched() && stretches_[1].is_stretched()) return Way::kChunks;
    const Stretch& stretch = stretches_[stretches_[0].is_stretched() ? 0 : 1];
    const std::int64_t row_bytes = stretch.period() * size_of(dtype_);
    if (!stretch.is_stretched() || row_bytes >= kLongBytes) return Way::kRows;
    // A chunk is filled with one value much more quickly than with a short row.
    const std::int64_t least_bytes = stretch.repeats_in_row() ? kLongSpanBytes : kLongBytes;
    if (stretch.span() >= kTileRepeats * stretch.period() &&
        stretch.span() * size_of(dtype_) >= least_bytes)
      return Way::kTiles;
    return row_bytes % kBlockBytes == 0 ? Way::kRows : Way::kChunks;
  }

  // Streaming pays only if every piece is whole cache lines, and no input has the output cached.
  // The other dtypes take too long to compute, or are too small to need it.
  bool should_stream() const {
    const std::int64_t size = size_of(dtype_);
    if (!is_float(dtype_) || size < 4 || 2 * count_ * size < kStreamingBytes) return false;
    const Stretch& stretch = stretches_[stretches_[0].is_stretched() ? 0 : 1];
    const std::int64_t row_bytes = stretch.period() * size;
    const std::int64_t span_bytes = stretch.span() * size;
    const bool has_whole_tiles =
        kLongBytes % row_bytes == 0 && span_bytes % kLongBytes == 0 && span_bytes >= kLongSpanBytes;
    const bool has_whole_pieces =
        way_ == Way::kTiles ? has_whole_tiles : way_ == Way::kRows && row_bytes % kLongBytes == 0;
    return has_whole_pieces && reinterpret_cast<std::uintptr_t>(output_) % kBlockBytes == 0 &&
           std::ranges::count(inputs_, output_) == 0;
  }

  void run_piece(const Pointers& pointers, std::int64_t count) const {
    streams_ ? runner_.stream_part(pointers, 0, count) : runner_.run(pointers, 0, count);
  }

  // Reads the k-th operand where it lies. The other one is not stretched.
  void run_rows(std::size_t k, std::int64_t begin, std::int64_t end) const {
    if (begin == end) return;
    const std::int64_t size = size_of(dtype_);
    Pointers pointers;
    stretches_[k].for_each_row(
        begin, end - begin, [&](std::int64_t offset, std::int64_t done, std::int64_t length) {
          pointers.in[k] = advance(inputs_[k], offset * size);
          pointers.in[1 - k] = advance(inputs_[1 - k], (begin + done) * size);
          pointers.out[0] = advance(output_, (begin + done) * size);
          run_piece(pointers, length);
        });
  }

  // Repeats a short row of the k-th operand in a tile, which then serves for all of its span.
  void run_tiles(std::size_t k, std::int64_t begin, std::int64_t end) const {
    const Stretch& stretch = stretches_[k];
    const std::int64_t size = size_of(dtype_);
    Chunk tile;
    Pointers pointers;
    pointers.in[k] = &tile;
    for (std::int64_t stop = begin - begin % stretch.span(); begin < end; begin = stop) {
      stop = std::min(end, stop + stretch.span());
      std::int64_t length = std::min(stretch.period(), stop - begin);
      const void* row = stretch.fetch(inputs_[k], dtype_, begin, length, tile, isa_);
      std::memmove(&tile, row, static_cast<std::size_t>(length * size));
      for (; length * size < kChunkBytes / 2 && 2 * length < stop - begin; length *= 2)
        std::memcpy(advance(&tile, length * size), &tile, static_cast<std::size_t>(length * size));
      for (std::int64_t at = begin; at < stop; at += length) {
        pointers.in[1 - k] = advance(inputs_[1 - k], at * size);
        pointers.out[0] = advance(output_, at * size);
        run_piece(pointers, std::min(length, stop - at));
      }
    }
  }

  // Expands a stretched operand a chunk at a time, so that the loop serves however short the rows
  // are.
  void run_chunks(std::int64_t begin, std::int64_t end) const {
    std::array<Chunk, 2> scratch;
    for (const std::int64_t chunk = kChunkBytes / size_of(dtype_); begin < end; begin += chunk) {
      const std::int64_t count = std::min(chunk, end - begin);
      Pointers pointers{{}, {advance(output_, begin * size_of(dtype_))}};
      for (std::size_t k = 0; k < 2; ++k)
        pointers.in[k] = stretches_[k].fetch(inputs_[k], dtype_, begin, count, scratch[k], isa_);
      runner_.run(pointers, 0, count);
    }
  }

  std::array<const void*, 2> inputs_;
  std::array<Stretch, 2> stretches_;
  void* output_;
  DType dtype_;
  std::int64_t count_;
  Isa isa_;
  Way way_;
  bool streams_;
  Runner runner_;
};

Shape check_backward(const Operator& op, const Call& call) {
  const DType dtype = leading_operand(call).dtype;
  const Kernel& kernel = op.kernel(call.pass, dtype);
  check_counts(call, kernel.inputs, 2);
  check_dtypes(call, dtype, dtype);
  if (kernel.inputs == 3) {
    check_shape("input", 0, call.inputs[0].shape,
                broadcast_shape(call.inputs[1].shape, call.inputs[2].shape));
    for (std::size_t k = 0; k < 2; ++k) {
      if (call.outputs[k].request != Request::kNull)
        check_shape("output", k, call.outputs[k].shape, call.inputs[k + 1].shape);
    }
  }
  check_memory(call);
  return call.inputs[0].shape;
}

}  // namespace

Shape check_broadcast(const Operator& op, const Call& call) {
  if (call.pass == Pass::kBackward) return check_backward(op, call);
  check_counts(call, 2, 1);
  const DType dtype = call.inputs[0].dtype;
  check_dtypes(call, dtype, dtype);
  const Shape shape = broadcast_shape(call.inputs[0].shape, call.inputs[1].shape);
  if (call.outputs[0].request != Request::kNull)
    check_shape("output", 0, call.outputs[0].shape, shape);
  check_memory(call);
  return shape;
}

std::unique_ptr<Task> bind_broadcast(const Operator& op, const Call& call, Isa isa) {
  const Shape shape = check_broadcast(op, call);
  if (call.pass == Pass::kBackward) return bind_broadcast_backward(op, call, isa);
  return std::make_unique<BroadcastTask>(op.kernel(call.pass, call.inputs[0].dtype), call, shape,
                                         isa);
}

}  // namespace opbench::ops

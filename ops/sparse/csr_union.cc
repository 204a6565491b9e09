// This task applies an operator to the union of two well-filled CSR matrices, row by row.

#include "opbench/ops/families/composite.h"
#include "opbench/ops/sparse/parts.h"
#include "opbench/ops/sparse/row_union.h"
#include "opbench/ops/sparse/tasks.h"

namespace opbench::ops::sparse {
namespace {

// Counting passes over every column, so it pays only if a row has an entry for this many of them.
constexpr std::int64_t kColumnsPerEntry = 32;
// Threads must count before they can write, which pays only from this many entries.
constexpr std::int64_t kSharedEntries = 32768;

class CsrUnionTask : public Task {
 public:
  CsrUnionTask(const Operator& op, const StoredCall& call, Isa isa)
      : patterns_(call.patterns),
        values_{call.operands.inputs[0].data, call.operands.inputs[1].data},
        output_(call.operands.outputs[0]),
        room_(call.rooms[0]),
        form_(form_of(call) ^ kUnionForm),
        runner_(op.kernel(Pass::kForward, output_.dtype), &kNoScalars,
                {output_.dtype, output_.dtype}, isa) {}

  void run(int threads) override {
    const std::int64_t columns = output_.shape[1];
    const std::int64_t size = size_of(output_.dtype);
    while (std::ssize(scratch_) < threads) {
      const std::vector<std::byte> room(
          static_cast<std::size_t>(kChunkBytes + (columns + RowUnion::kSpareValues) * size));
      scratch_.push_back({RowUnion(columns, size, runner_.isa()), {room, room}});
    }
    room_.offsets[0] = 0;
    *room_.stored = merge_in_parts(
        patterns_, output_.shape[0], threads, team(),
        {[this](int part, Range rows) { return count(scratch_.begin()[part].row_union, rows); },
         [this](int part, Range rows, std::int64_t start) {
           return write(scratch_.begin()[part], rows, start);
         }});
  }

  Workload workload() const override {
    const std::int64_t entries = entries_of(patterns_);
    return {&runner_, entries, 1, form_, entries < kSharedEntries ? 1 : output_.shape[0]};
  }

 private:
  struct Scratch {
    RowUnion row_union;
    // These hold each input's values in the result's order, and zeros elsewhere.
    std::array<std::vector<std::byte>, 2> operands;
  };

  std::array<CsrRow, 2> rows_at(std::int64_t row) const {
    const auto of = [&](std::size_t k) {
      const Pattern& pattern = patterns_[k];
      const auto [begin, end] = entries_of(pattern, {row, row + 1});
      return CsrRow{{pattern.indices.data() + begin, pattern.indices.data() + end},
                    static_cast<const std::byte*>(values_[k]) + begin * size_of(output_.dtype),
                    pattern.entries() - end};
    };
    return {of(0), of(1)};
  }

  std::int64_t count(RowUnion& row_union, Range rows) const {
    std::int64_t total = 0;
    for (std::int64_t row = rows.begin; row < rows.end; ++row)
      total += row_union.count(rows_at(row));
    return total;
  }

  std::int64_t write(Scratch& scratch, Range rows, std::int64_t start) const {
    const std::int64_t size = size_of(output_.dtype);
    std::byte* a = scratch.operands[0].data();
    std::byte* b = scratch.operands[1].data();
    std::int64_t end = start;
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
      const std::int64_t held = (end - start) * size;
      end += scratch.row_union.unite(rows_at(row), room_.indices.data() + end, {a + held, b + held},
                                     static_cast<const std::byte*>(output_.data) + end * size);
      room_.offsets[row + 1] = end;
      if ((end - start) * size < kChunkBytes && row + 1 < rows.end) continue;
      runner_.run({{a, b}, {advance(output_.data, start * size)}}, 0, end - start);
      start = end;
    }
    return end;
  }

  std::vector<Pattern> patterns_;
  std::array<const void*, 2> values_;
  Output output_;
  Room room_;
  std::uint32_t form_;
  Runner runner_;
  std::vector<Scratch> scratch_;  // Each thread has one.
};

}  // namespace

bool suits_csr_union(const Operator& op, const StoredCall& call) {
  const Output& output = call.operands.outputs[0];
  return op.info.sparsity != Sparsity::kProduct && call.patterns.size() == 2 &&
         call.patterns[0].storage == Storage::kCsr && output.request != Request::kNull &&
         entries_of(call.patterns) > output.shape.elements() / kColumnsPerEntry;
}

std::unique_ptr<Task> csr_union_task(const Operator& op, const StoredCall& call, Isa isa) {
  return std::make_unique<CsrUnionTask>(op, call, isa);
}

}  // namespace opbench::ops::sparse

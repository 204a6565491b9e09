// A merge must finish each step before it knows what to load for the next. Here a row's columns are
// marked and counted instead, which tells every entry its place, whatever the others do.

#include <algorithm>
#include <bit>
#include <cstring>

#include "opbench/ops/families/composite.h"
#include "opbench/ops/sparse/parts.h"
#include "opbench/ops/sparse/tasks.h"

namespace opbench::ops::sparse {
namespace {

static_assert(std::endian::native == std::endian::little);

// Counting passes over every column, so it pays only if a row has an entry for this many of them.
constexpr std::int64_t kColumnsPerEntry = 32;
// Threads must count before they can write, which pays only from this many entries.
constexpr std::int64_t kSharedEntries = 32768;

using Columns = std::span<const std::int64_t>;

// This knows the place of each column in the union of two rows.
class Places {
 public:
  explicit Places(std::int64_t columns)
      : words_(static_cast<std::size_t>(columns + 7) / 8), before_(words_.size()) {}

  // Returns the size of the union.
  std::int64_t unite(Columns a, Columns b) {
    std::ranges::fill(words_, 0);
    auto* marks = reinterpret_cast<std::uint8_t*>(words_.data());
    for (const Columns row : {a, b}) {
#pragma GCC unroll 4
      for (const std::int64_t column : row) marks[column] = 1;
    }
    // The product turns a word's eight marks into their running sums.
    std::int64_t count = 0;
    std::int64_t* before = before_.data();
#pragma GCC unroll 4
    for (std::uint64_t& word : words_) {
      const std::uint64_t sums = word * 0x0101010101010101U;
      word = sums;
      *before++ = count;
      count += static_cast<std::int64_t>(sums >> 56);
    }
    return count;
  }

  // Puts each entry of a row at its place in `indices` and in `to`.
  template <std::size_t Size>
  void spread(Columns row, const std::byte* values, std::int64_t* indices, std::byte* to) const {
    const auto* sums = reinterpret_cast<const std::uint8_t*>(words_.data());
    const std::int64_t* before = before_.data();
#pragma GCC unroll 4
    for (const std::int64_t column : row) {
      const std::int64_t place = before[column >> 3] + sums[column] - 1;
      indices[place] = column;
      std::memcpy(to + place * std::int64_t{Size}, values, Size);
      values += Size;
    }
  }

 private:
  std::vector<std::uint64_t> words_;  // Each byte stands for a column.
  std::vector<std::int64_t> before_;  // This counts the marks in earlier words.
};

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
    while (std::ssize(scratch_) < threads) {
      const std::vector<std::byte> zeros(
          static_cast<std::size_t>(kChunkBytes + columns * size_of(output_.dtype)));
      scratch_.push_back({Places(columns), {zeros, zeros}});
    }
    room_.offsets[0] = 0;
    *room_.stored = merge_in_parts(
        patterns_, output_.shape[0], threads, team(),
        {[this](int part, Range rows) { return count(scratch_.begin()[part].places, rows); },
         [this](int part, Range rows, std::int64_t start) {
           return with_dtype(output_.dtype, [&]<class T>() {
             return write<sizeof(T)>(scratch_.begin()[part], rows, start);
           });
         }});
  }

  Workload workload() const override {
    const std::int64_t entries = entries_of(patterns_);
    return {&runner_, entries, 1, form_, entries < kSharedEntries ? 1 : output_.shape[0]};
  }

 private:
  struct Scratch {
    Places places;
    // These hold each input's values in the result's order, and zeros elsewhere.
    std::array<std::vector<std::byte>, 2> operands;
  };

  Columns columns_of(std::size_t k, std::int64_t row) const {
    const Pattern& pattern = patterns_[k];
    return {pattern.indices.data() + pattern.offsets[row],
            pattern.indices.data() + pattern.offsets[row + 1]};
  }

  std::int64_t count(Places& places, Range rows) const {
    std::int64_t total = 0;
    for (std::int64_t row = rows.begin; row < rows.end; ++row)
      total += places.unite(columns_of(0, row), columns_of(1, row));
    return total;
  }

  template <std::size_t Size>
  std::int64_t write(Scratch& scratch, Range rows, std::int64_t start) const {
    constexpr std::int64_t kSize = Size;
    auto& [places, operands] = scratch;
    std::int64_t end = start;
    for (std::int64_t row = rows.begin; row < rows.end; ++row) {
      const std::int64_t size = places.unite(columns_of(0, row), columns_of(1, row));
      for (std::size_t k = 0; k < 2; ++k) {
        places.spread<Size>(
            columns_of(k, row),
            static_cast<const std::byte*>(values_[k]) + patterns_[k].offsets[row] * kSize,
            room_.indices.data() + end, operands[k].data() + (end - start) * kSize);
      }
      end += size;
      room_.offsets[row + 1] = end;
      const std::int64_t bytes = (end - start) * kSize;
      if (bytes < kChunkBytes && row + 1 < rows.end) continue;
      runner_.run(
          {{operands[0].data(), operands[1].data()}, {advance(output_.data, start * kSize)}}, 0,
          end - start);
      for (std::vector<std::byte>& operand : operands)
        std::fill_n(operand.begin(), bytes, std::byte{0});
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
  return op.info.name != "mul" && call.patterns.size() == 2 &&
         call.patterns[0].storage == Storage::kCsr && output.request != Request::kNull &&
         entries_of(call.patterns) > output.shape.elements() / kColumnsPerEntry;
}

std::unique_ptr<Task> csr_union_task(const Operator& op, const StoredCall& call, Isa isa) {
  return std::make_unique<CsrUnionTask>(op, call, isa);
}

}  // namespace opbench::ops::sparse

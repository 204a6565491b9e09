// The backward pass of a broadcast operator is the elementwise one, summed over stretched axes.
//
// The result is cut into segments by its shape alone. Each sums its own terms in order, and the
// segments' sums are then added in order, so the number of threads changes no bit.

#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

#include "opbench/ops/checks.h"
#include "opbench/ops/families/composite.h"
#include "opbench/ops/families/rules.h"
#include "opbench/ops/families/stretch.h"
#include "opbench/ops/ops.h"
#include "opbench/ops/wrapping.h"

namespace opbench::ops {
namespace {

constexpr std::int64_t kMinSegment = 4096;
constexpr std::int64_t kMaxSegments = 64;

template <class T>
OPBENCH_INLINE T total(const T* terms, std::int64_t count) {
  constexpr std::int64_t kLanes = 32 / sizeof(T);
  T sum = 0;
  std::int64_t i = 0;
  if (count >= 2 * kLanes) {
    std::array<T, kLanes> lanes{};
    for (; i + kLanes <= count; i += kLanes) {
#pragma omp simd
      for (std::size_t lane = 0; lane < lanes.size(); ++lane)
        lanes[lane] = plus(lanes[lane], (terms + i)[lane]);
    }
    for (const T lane : lanes) sum = plus(sum, lane);
  }
  for (; i < count; ++i) sum = plus(sum, terms[i]);
  return sum;
}

// Adds the terms of the result's elements [begin, begin + count) to sums that start at offset
// `first`.
template <class T>
OPBENCH_INLINE void scatter(const Stretch* stretch, void* sums, std::int64_t first,
                            const void* from, std::int64_t begin, std::int64_t count) {
  stretch->for_each_row(begin, count,
                        [&](std::int64_t offset, std::int64_t done, std::int64_t length) {
                          T* out = static_cast<T*>(sums) + (offset - first);
                          const T* terms = static_cast<const T*>(from) + done;
                          if (stretch->repeats_in_row()) {
                            *out = plus(*out, total(terms, length));
                          } else {
#pragma omp simd
                            for (std::int64_t i = 0; i < length; ++i)
                              out[i] = plus(out[i], terms[i]);
                          }
                        });
}

// This builds one operand's gradient from its terms, which have the kernel's dtype.
class Gradient {
 public:
  Gradient(const Output& output, const Shape& result, DType compute,
           const std::vector<Range>& segments, Isa isa)
      : output_(output),
        stretch_(output.shape, result),
        sums_terms_(stretch_.is_stretched() || segments.empty()),
        compute_(compute),
        store_(find_store(output.dtype, compute, output.request, isa)),
        accumulate_(find_store(compute, compute, Request::kAdd, isa)),
        scatter_(with_dtype(compute, [&]<class T>() {
          return kForEachIsa<&scatter<NativeOf<T>>>[static_cast<std::size_t>(isa)];
        })) {
    if (!sums_terms_) return;
    for (const Range& segment : segments) {
      const Range reach = stretch_.reach(segment);
      partial_elements_ += reach.end - reach.begin;
      // The padding keeps two threads' sums off one cache line.
      partials_.push_back({reach, Tensor(compute, {reach.end - reach.begin + kGrain})});
    }
  }

  void start(std::size_t segment) {
    if (!sums_terms_) return;
    const View sums = partials_[segment].sums;
    std::memset(sums.data, 0, static_cast<std::size_t>(ConstView(sums).bytes()));
  }

  void take(std::size_t segment, const Chunk& terms, std::int64_t begin, std::int64_t count) {
    if (sums_terms_) {
      Partial& partial = partials_[segment];
      scatter_(&stretch_, View(partial.sums).data, partial.reach.begin, &terms, begin, count);
    } else {
      store_(advance(output_.data, begin * size_of(output_.dtype)), &terms, count);
    }
  }

  std::uint32_t form() const {
    return 2 * stretch_.form() + (output_.request == Request::kAdd ? 1 : 0);
  }

  void finish(int threads, int team) const {
    if (!sums_terms_) return;
    const std::int64_t count = output_.shape.elements();
    parallel_for(
        std::max(count, partial_elements_) < 4 * kMinSegment ? 1 : threads, count, kGrain,
        [this](std::int64_t begin, std::int64_t end) {
          for (const std::int64_t chunk = kChunkBytes / size_of(compute_); begin < end;
               begin += chunk) {
            finish_chunk(begin, std::min(begin + chunk, end));
          }
        },
        team);
  }

 private:
  struct Partial {
    Range reach;
    Tensor sums;
  };

  void finish_chunk(std::int64_t begin, std::int64_t end) const {
    const std::int64_t size = size_of(compute_);
    Chunk sums;
    std::memset(&sums, 0, static_cast<std::size_t>((end - begin) * size));
    for (const auto& [reach, partial] : partials_) {
      const std::int64_t from = std::max(begin, reach.begin);
      const std::int64_t to = std::min(end, reach.end);
      if (from >= to) continue;
      accumulate_(advance(&sums, (from - begin) * size),
                  advance(ConstView(partial).data, (from - reach.begin) * size), to - from);
    }
    store_(advance(output_.data, begin * size_of(output_.dtype)), &sums, end - begin);
  }

  Output output_;
  Stretch stretch_;
  bool sums_terms_;
  DType compute_;
  Transfer store_;
  Transfer accumulate_;
  void (*scatter_)(const Stretch*, void*, std::int64_t, const void*, std::int64_t, std::int64_t);
  std::vector<Partial> partials_;
  std::int64_t partial_elements_ = 0;
};

// The count is a power of two, which divides evenly among the usual numbers of threads.
int count_segments(const Call& call) {
  const Shape& result = call.inputs[0].shape;
  const std::int64_t count = result.elements();
  if (count < 2 * kGrain) return count == 0 ? 0 : 1;
  // Segments that reach the same elements each keep their own sums. Those sums must stay few,
  // compared with the terms.
  const auto keeps_few_sums = [&](int segments) {
    return std::ranges::all_of(call.outputs, [&](const Output& output) {
      if (output.request == Request::kNull) return true;
      const Range reach = Stretch(output.shape, result).reach(share(count, kGrain, segments, 0));
      return segments * (reach.end - reach.begin) <=
             std::max(count / 8, 2 * output.shape.elements());
    });
  };
  int segments = 2;
  while (segments < kMaxSegments && 2 * segments * kMinSegment <= count &&
         keeps_few_sums(2 * segments))
    segments *= 2;
  return segments;
}

class BroadcastBackwardTask : public Task {
 public:
  BroadcastBackwardTask(const Kernel& kernel, const Call& call, Isa isa)
      : dtype_(call.inputs[0].dtype),
        count_(call.inputs[0].shape.elements()),
        isa_(isa),
        runner_(kernel, &kNoScalars, {dtype_, kernel.compute}, isa) {
    const Shape& result = call.inputs[0].shape;
    for (const ConstView& input : call.inputs)
      inputs_.emplace_back(input.data, Stretch(input.shape, result));
    const int segments = count_segments(call);
    for (int i = 0; i < segments; ++i) segments_.push_back(share(count_, kGrain, segments, i));
    for (std::size_t k = 0; k < 2; ++k) {
      if (call.outputs[k].request == Request::kNull) continue;
      gradients_[k].emplace(call.outputs[k], result, kernel.compute, segments_, isa);
    }
  }

  void run(int threads) override {
    parallel_for(
        threads, std::ssize(segments_), 1,
        [this](std::int64_t begin, std::int64_t end) {
          for (; begin < end; ++begin) run_segment(static_cast<std::size_t>(begin));
        },
        team());
    for (const auto& gradient : gradients_) {
      if (gradient) gradient->finish(threads, team());
    }
  }

  // Handing the terms on costs about as much as making them.
  Workload workload() const override {
    std::uint32_t form = 1;
    for (const auto& gradient : gradients_)
      form = form << 10 | (gradient ? gradient->form() : 1023);
    return {&runner_, count_, 2, form, std::ssize(segments_)};
  }

 private:
  void run_segment(std::size_t segment) {
    for (auto& gradient : gradients_) {
      if (gradient) gradient->start(segment);
    }
    std::array<Chunk, kMaxInputs> scratch;
    std::array<Chunk, 2> terms;
    const std::int64_t chunk = kChunkBytes / size_of(runner_.kernel().compute);
    for (auto [begin, end] = segments_[segment]; begin < end; begin += chunk) {
      const std::int64_t count = std::min(chunk, end - begin);
      Pointers pointers{{}, {terms.data(), &terms[1]}};
      for (std::size_t k = 0; k < inputs_.size(); ++k) {
        pointers.in[k] =
            inputs_[k].second.fetch(inputs_[k].first, dtype_, begin, count, scratch[k], isa_);
      }
      runner_.run(pointers, 0, count);
      for (std::size_t k = 0; k < 2; ++k) {
        if (gradients_[k]) gradients_[k]->take(segment, terms[k], begin, count);
      }
    }
  }

  DType dtype_;
  std::int64_t count_;
  Isa isa_;
  Runner runner_;
  std::vector<std::pair<const void*, Stretch>> inputs_;
  std::vector<Range> segments_;
  std::array<std::optional<Gradient>, 2> gradients_;
};

}  // namespace

std::unique_ptr<Task> bind_broadcast_backward(const Operator& op, const Call& call, Isa isa) {
  return std::make_unique<BroadcastBackwardTask>(op.kernel(call.pass, call.inputs[0].dtype), call,
                                                 isa);
}

}  // namespace opbench::ops

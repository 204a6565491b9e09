#include <algorithm>

#include "opbench/ops/checks.h"
#include "opbench/ops/convert.h"
#include "opbench/ops/cpu/parallel.h"
#include "opbench/ops/families/composite.h"
#include "opbench/ops/families/rules.h"

namespace opbench::ops {
namespace {

template <class T>
OPBENCH_INLINE void count_from(void* to, std::int64_t first, std::int64_t count) {
  auto* out = static_cast<T*>(to);
  if (first + count <= INT32_MAX) {
    // Before AVX-512, vector code can convert only 32-bit integers to reals.
    const auto start = static_cast<std::int32_t>(first);
    for (std::int32_t i = 0; i < static_cast<std::int32_t>(count); ++i)
      out[i] = convert<T>(start + i);
  } else {
    for (std::int64_t i = 0; i < count; ++i) out[i] = convert<T>(first + i);
  }
}

class ArangeTask : public Task {
 public:
  ArangeTask(const Kernel& identity, const Output& output, Isa isa)
      : output_(output),
        like_(identity, &kNoScalars, {output.dtype, output.dtype, {output.request}}, isa),
        store_(find_store(output.dtype, identity.compute, output.request, isa)),
        direct_(output.dtype == identity.compute && output.request != Request::kAdd),
        chunk_(kChunkBytes / size_of(identity.compute)),
        count_from_(with_dtype(identity.compute, [&]<class T>() {
          return kForEachIsa<&count_from<NativeOf<T>>>[static_cast<std::size_t>(isa)];
        })) {}

  void run(int threads) override {
    parallel_for(
        threads, workload().elements, kGrain,
        [this](std::int64_t begin, std::int64_t end) {
          for (; begin < end; begin += chunk_) {
            const std::int64_t count = std::min(chunk_, end - begin);
            void* out = advance(output_.data, begin * size_of(output_.dtype));
            Chunk indices;
            count_from_(direct_ ? out : &indices, begin, count);
            if (!direct_) store_(out, &indices, count);
          }
        },
        team());
  }

  Workload workload() const override {
    return {&like_, store_ == nullptr ? 0 : output_.shape.elements(), 1, 1};
  }

 private:
  Output output_;
  Runner like_;
  Transfer store_;
  bool direct_;
  std::int64_t chunk_;
  void (*count_from_)(void*, std::int64_t, std::int64_t);
};

}  // namespace

void check_arange(const Call& call) {
  check_counts(call, 0, 1);
  check_memory(call);
}

std::unique_ptr<Task> bind_arange(const Operator& op, const Call& call, Isa isa) {
  check_arange(call);
  return std::make_unique<ArangeTask>(op.kernel(call.pass, call.outputs[0].dtype), call.outputs[0],
                                      isa);
}

}  // namespace opbench::ops

#pragma once

#include <functional>
#include <string_view>

#include <opbench/library.h>
#include <opbench/ops/cpu/parallel.h>

// A peer offers another library's kernels under the catalog's names, for `opbench compare` to pair.
namespace opbench::peers {

struct Operands {
  DType dtype;
  const void* a;
  const void* b;  // It is null for a unary operator.
  void* out;
  std::int64_t size;
  int threads;          // The kernel may use this many, which is also OpenMP's default.
  const Case& request;  // This has every operand with its shape. It lasts only while binding.
};

// Makes `iterations` calls.
using Calls = std::function<void(std::int64_t iterations)>;

struct Peer {
  std::string_view op;
  DType dtype;
  std::function<Calls(const Operands&)> bind;  // It is not timed, and may throw Skip.
  // Under auto, smaller tensors get one thread. 0 leaves the choice to the library.
  std::int64_t parallel_from = 0;
  // A checked peer computes the operator. A gross error fails it; `verify` shows the small ones.
  bool is_checked = true;
  Pass pass = Pass::kForward;
};

void offer(Library& lib, const Peer& peer);

Calls repeated(auto call) {
  return [call = std::move(call)](std::int64_t iterations) mutable {
    for (std::int64_t i = 0; i < iterations; ++i) {
      call();
      asm volatile("" ::: "memory");
    }
  };
}

// Adds threads to a serial `loop(out, a, b, size)`. Under auto it splits from PyTorch's threshold.
template <class T>
Peer split_evenly(std::string_view op, DType dtype, auto loop) {
  const auto bind = [loop](const Operands& o) {
    const auto part = [loop, o](std::int64_t begin, std::int64_t end) {
      const auto* a = static_cast<const T*>(o.a);
      const auto* b = o.b == nullptr ? a : static_cast<const T*>(o.b);
      loop(static_cast<T*>(o.out) + begin, a + begin, b + begin, end - begin);
    };
    return repeated([part, o] { ops::parallel_for(o.threads, o.size, ops::kGrain, part); });
  };
  return {op, dtype, bind, 32768};
}

}  // namespace opbench::peers

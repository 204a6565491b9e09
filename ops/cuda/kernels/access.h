#pragma once

#include <algorithm>

#include "opbench/ops/cuda/kernels/pack.h"
#include "opbench/ops/wrapping.h"

// These functions move a thread's vector, the elements from `first` on, to and from a tensor of any
// alignment. Memory moves in aligned cells of 16 bytes, and by elements only where a cell would
// reach outside the tensor.
namespace opbench::ops::cuda {

// Returns how many lanes into a cell an element lies.
template <class T>
OPBENCH_DEVICE int shift_of(const T* data, std::int64_t element) {
  const auto lanes = reinterpret_cast<std::uintptr_t>(data) / sizeof(T);
  return static_cast<int>((lanes + static_cast<std::uintptr_t>(element)) % kLanes<T>);
}

template <class T>
OPBENCH_DEVICE std::int64_t first_of(std::int64_t origin, std::int64_t vector) {
  return origin + vector * kLanes<T>;
}

// Returns whether a thread's whole warp lies past the end. A warp's threads must leave together.
template <class T>
OPBENCH_DEVICE bool is_beyond(std::int64_t size, std::int64_t first, int thread) {
  return first - thread % kWarpThreads * kLanes<T> >= size;
}

// This is a vector that is being loaded. A thread starts all its loads before it waits for any.
template <class T>
struct Load {
  Pack low{};
  Pack high{};
  int shift = 0;

  OPBENCH_DEVICE Pack finish() const { return shift == 0 ? low : realign<T>(low, high, shift); }
};

// Lanes outside the tensor are zero. A vector that straddles two cells takes both: the next thread
// wants the second too, so memory is still read once.
template <class T>
OPBENCH_DEVICE Load<T> start_load(const void* tensor, std::int64_t size, std::int64_t first) {
  const auto* data = static_cast<const T*>(tensor);
  const int shift = shift_of(data, first);
  const std::int64_t cell = first - shift;
  Load<T> load;
  if (cell >= 0 && cell + (shift == 0 ? 1 : 2) * kLanes<T> <= size) {
    load.shift = shift;
    load.low = read_vector(data + cell);
    if (shift != 0) load.high = read_vector(data + cell + kLanes<T>);
  } else if (first < size) {
    OPBENCH_ROLLED
    for (std::int64_t i = first; i < first + kLanes<T>; ++i) {
      Pack next{};
      if (i >= 0 && i < size) set_lane(next, 0, read(data + i));
      load.low = realign<T>(load.low, next, 1);
    }
  }
  return load;
}

// Stores those of the vector's elements that lie in [begin, end), one by one.
template <class T>
OPBENCH_DEVICE void store_part(T* data, std::int64_t first, Pack pack, std::int64_t begin,
                               std::int64_t end) {
  OPBENCH_ROLLED
  for (std::int64_t i = first; i < std::min(first + kLanes<T>, end); ++i) {
    if (i >= begin) write(data + i, lane_of<T>(pack, 0));
    pack = realign<T>(pack, {}, 1);
  }
}

// Stores to an output whose cells coincide with the threads' vectors.
template <class T>
OPBENCH_DEVICE void store_aligned(void* tensor, std::int64_t size, std::int64_t first,
                                  const Pack& pack) {
  auto* data = static_cast<T*>(tensor);
  if (first >= 0 && first + kLanes<T> <= size) {
    write_vector(data + first, pack);
  } else {
    store_part(data, first, pack, 0, size);
  }
}

// Stores to any output. The whole warp must call it, because a thread hands the end of its vector
// to the next, which then has a whole cell. Only the two ends of the warp store single elements.
template <class T>
OPBENCH_DEVICE void store_anywhere(void* tensor, std::int64_t size, std::int64_t first,
                                   const Pack& pack, int thread) {
  auto* data = static_cast<T*>(tensor);
  const int shift = shift_of(data, first);
  if (shift == 0) return store_aligned<T>(data, size, first, pack);
  const Pack cell = realign<T>(from_previous_thread(pack), pack, kLanes<T> - shift);
  const std::int64_t start = first - shift;
  if (thread % kWarpThreads == 0) {
    store_part(data, start, cell, std::max<std::int64_t>(first, 0), size);
  } else {
    store_aligned<T>(data, size, start, cell);
  }
  if (thread % kWarpThreads == kWarpThreads - 1)
    store_part(data, first, pack, std::max<std::int64_t>(start + kLanes<T>, 0), size);
}

// Returns what the sink is to hold. Under `add` a 16-bit float rounds once, and an integer wraps.
template <class T, class Number>
OPBENCH_DEVICE Pack apply_request(const Sink& sink, std::int64_t size, std::int64_t first,
                                  const Lanes<Number, T>& results) {
  Lanes<NativeOf<T>, T> values;
  OPBENCH_UNROLLED
  for (std::size_t lane = 0; lane < kLanes<T>; ++lane)
    values[lane] = cast<NativeOf<T>>(results[lane]);
  if (sink.request == Request::kAdd) {
    const Pack old = start_load<T>(sink.data, size, first).finish();
    OPBENCH_UNROLLED
    for (std::size_t lane = 0; lane < kLanes<T>; ++lane)
      values[lane] = plus(cast<NativeOf<T>>(lane_of<T>(old, lane)), values[lane]);
  }
  Pack pack{};
  OPBENCH_UNROLLED
  for (std::size_t lane = 0; lane < kLanes<T>; ++lane) set_lane(pack, lane, cast<T>(values[lane]));
  return pack;
}

// Hands results to the sink that set the origin.
template <class T, class Number>
OPBENCH_DEVICE void deliver(const Sink& sink, std::int64_t size, std::int64_t first,
                            const Lanes<Number, T>& results) {
  if (sink.request == Request::kNull) return;
  store_aligned<T>(sink.data, size, first, apply_request<T>(sink, size, first, results));
}

// Hands one result to any sink.
template <class T, class Number>
OPBENCH_DEVICE void deliver_element(const Sink& sink, std::int64_t index, Number result) {
  T* address = static_cast<T*>(sink.data) + index;
  auto value = cast<NativeOf<T>>(result);
  if (sink.request == Request::kAdd) value = plus(cast<NativeOf<T>>(read(address)), value);
  write(address, cast<T>(value));
}

}  // namespace opbench::ops::cuda

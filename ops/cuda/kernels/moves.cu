// These kernels need no functor: arange, add_n and split.

#include "opbench/ops/cuda/catalog.h"
#include "opbench/ops/cuda/kernels/access.h"

namespace opbench::ops::cuda {
namespace {

// Works like deliver(), but a plain copy keeps every bit.
template <class T>
OPBENCH_DEVICE void pass_on(const Sink& sink, std::int64_t size, std::int64_t first, Pack pack) {
  if (sink.request == Request::kAdd) {
    Lanes<T, T> elements;
    OPBENCH_UNROLLED
    for (std::size_t lane = 0; lane < kLanes<T>; ++lane) elements[lane] = lane_of<T>(pack, lane);
    pack = apply_request<T>(sink, size, first, elements);
  }
  store_aligned<T>(sink.data, size, first, pack);
}

// This says where a run starts.
struct Run {
  Source source;
  std::int64_t offset;
};

// Loads one vector of a tensor that is made of equally long runs. `find` takes a run's number.
template <class T, class Find>
OPBENCH_DEVICE Pack gather_runs(std::int64_t count, std::int64_t length, std::int64_t first,
                                const Find& find) {
  const std::int64_t end = std::min(first + kLanes<T>, count);
  Pack pack{};
  std::int64_t element = std::max<std::int64_t>(first, 0);
  OPBENCH_ROLLED
  for (std::int64_t number = element / length; element < end; element = ++number * length) {
    const Run run = find(number);
    const auto load =
        start_load<T>(run.source.data, run.source.size, run.offset + first - number * length);
    pack = splice<T>(pack, load.finish(), static_cast<int>(element - first));
  }
  return pack;
}

template <class T>
struct Arange {
  using Arguments = Target;

  static constexpr int kItemsPerThread = 1;

  OPBENCH_DEVICE static void run(const Target& target, std::int64_t block, int thread) {
    const std::int64_t first = first_of<T>(target.origin, block * kBlockThreads + thread);
    Lanes<std::int64_t, T> indices;
    OPBENCH_UNROLLED
    for (std::size_t lane = 0; lane < kLanes<T>; ++lane)
      indices[lane] = first + static_cast<std::int64_t>(lane);
    deliver<T>(target.sinks[0], target.count, first, indices);
  }
};

// One launch sums all inputs, so that a 16-bit sum rounds once. Four load at a time.
template <class T>
struct Sum {
  using Arguments = ListArguments;
  using Number = NativeOf<T>;

  static constexpr int kItemsPerThread = 1;
  static constexpr int kAtOnce = 4;

  OPBENCH_DEVICE static void run(const Arguments& arguments, std::int64_t block, int thread) {
    const Target& target = arguments.target;
    const std::int64_t first = first_of<T>(target.origin, block * kBlockThreads + thread);
    Lanes<Number, T> sums;
    // Adding to a positive zero would lose the sign of a negative one.
    OPBENCH_UNROLLED
    for (std::size_t lane = 0; lane < kLanes<T>; ++lane) sums[lane] = static_cast<Number>(-0.0);
    OPBENCH_ROLLED
    for (std::int64_t done = 0; done < arguments.input_count; done += kAtOnce) {
      const auto left = static_cast<std::size_t>(arguments.input_count - done);
      std::array<Load<T>, kAtOnce> loads;
      OPBENCH_UNROLLED
      for (std::size_t k = 0; k < kAtOnce; ++k) {
        if (k < left)
          loads[k] = start_load<T>(read(arguments.inputs + done + k), target.count, first);
      }
      OPBENCH_UNROLLED
      for (std::size_t k = 0; k < kAtOnce; ++k) {
        if (k < left) add(sums, loads[k].finish());
      }
    }
    deliver<T>(target.sinks[0], target.count, first, sums);
  }

 private:
  OPBENCH_DEVICE static void add(Lanes<Number, T>& sums, const Pack& terms) {
    OPBENCH_UNROLLED
    for (std::size_t lane = 0; lane < kLanes<T>; ++lane)
      sums[lane] = plus(sums[lane], cast<Number>(lane_of<T>(terms, lane)));
  }
};

template <class T>
struct Concatenate {
  using Arguments = ListArguments;

  static constexpr int kItemsPerThread = 1;

  OPBENCH_DEVICE static void run(const Arguments& arguments, std::int64_t block, int thread) {
    const Target& target = arguments.target;
    const std::int64_t first = first_of<T>(target.origin, block * kBlockThreads + thread);
    const std::int64_t inputs = arguments.input_count;
    const auto find = [&](std::int64_t number) {
      return Run{{read(arguments.inputs + number % inputs), target.count / inputs},
                 number / inputs * arguments.run};
    };
    pass_on<T>(target.sinks[0], target.count, first,
               gather_runs<T>(target.count, arguments.run, first, find));
  }
};

template <class T>
struct Deal {
  using Arguments = DealArguments;

  static constexpr int kItemsPerThread = 1;

  OPBENCH_DEVICE static void run(const Arguments& arguments, std::int64_t block, int thread) {
    const std::int64_t which = block % arguments.sink_count;
    const Sink sink{read(&arguments.sinks[which].data), read(&arguments.sinks[which].request)};
    if (sink.request == Request::kNull) return;
    const std::int64_t first = first_of<T>(origin_of(sink.data, sizeof(T)),
                                           block / arguments.sink_count * kBlockThreads + thread);
    const auto find = [&](std::int64_t number) {
      return Run{arguments.source, which * arguments.sink_stride + number * arguments.run_stride};
    };
    pass_on<T>(sink, arguments.count, first,
               gather_runs<T>(arguments.count, arguments.run, first, find));
  }
};

}  // namespace

MoveKernels move_kernels(DType dtype) {
  return with_dtype(dtype, []<class T>() {
    return MoveKernels{launch<Arange<T>>, launch<Sum<T>>, launch<Concatenate<T>>, launch<Deal<T>>};
  });
}

}  // namespace opbench::ops::cuda

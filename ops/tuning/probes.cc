#include "opbench/ops/tuning/probes.h"

#include <sched.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <deque>
#include <vector>

#include "opbench/ops/convert.h"
#include "opbench/ops/cpu/parallel.h"
#include "opbench/ops/host.h"

namespace opbench::ops {
namespace {

template <class Work>
double time_ns(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

// Returns the lower quartile of several timings, which preempted ones do not move. Past the budget
// it stops as soon as it has two, so that one bad timing never decides alone.
template <class Sample>
double typical_ns(std::size_t samples, double budget_ns, const Sample& sample) {
  const double deadline = now_ns() + budget_ns;
  std::vector<double> times;
  while (times.size() < 2 || (times.size() < samples && now_ns() < deadline))
    times.push_back(sample());
  std::sort(times.begin(), times.end());
  return times[times.size() / 4];
}

// A new thread often starts on its parent's core. There the two spin in turns, a time slice for
// each region, until the scheduler notices. So each new thread moves itself off that core.
void start_team(int team) {
  const int taken = sched_getcpu();
  parallel_for(team, team, 1, [taken](std::int64_t part, std::int64_t /*end*/) {
    cpu_set_t allowed;
    if (part == 0 || sched_getcpu() != taken || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
      return;
    cpu_set_t others = allowed;
    CPU_CLR(static_cast<std::size_t>(taken), &others);
    if (sched_setaffinity(0, sizeof others, &others) == 0)
      sched_setaffinity(0, sizeof allowed, &allowed);
  });
}

double region_ns(int threads, int team, double budget_ns) {
  struct alignas(64) Line {
    std::int64_t count = 0;
  };
  std::vector<Line> lines(static_cast<std::size_t>(threads));
  const auto work = [&](std::int64_t part, std::int64_t /*end*/) { ++lines.begin()[part].count; };
  return typical_ns(256, budget_ns, [&] {
    return time_ns([&] { parallel_for(threads, threads, 1, work, team); });
  });
}

double fork_join_ns(int team) {
  start_team(team);
  return region_ns(team, team, 3e6);
}

// This owns scratch tensors that are filled with typical values.
class Scratch {
 public:
  View add(DType dtype, const Shape& shape, Domain domain = {0, 0}) {
    const View tensor = tensors_.emplace_back(dtype, shape);
    // Cutting off a fraction must not leave the domain: the logarithm of 0 takes a slow path.
    if (!is_float(dtype) && domain.low > 0)
      domain = {std::ceil(domain.low), std::max(domain.high, std::ceil(domain.low))};
    if (dtype == DType::kUInt8) domain.low = std::clamp(0.0, domain.low, domain.high);
    with_dtype(dtype, [&]<class T>() {
      constexpr std::int64_t kPeriod = 1021;
      auto* values = static_cast<T*>(tensor.data);
      const std::int64_t count = shape.elements();
      for (std::int64_t i = 0; i < std::min(count, kPeriod); ++i) {
        seed_ = seed_ * 1664525 + 1013904223;
        values[i] = convert<T>(domain.low + (domain.high - domain.low) * seed_ * 0x1p-32);
      }
      for (std::int64_t i = kPeriod; i < count; i += kPeriod)
        std::copy_n(values, std::min(kPeriod, count - i), values + i);
    });
    return tensor;
  }

  Pointers operands(const Kernel& kernel, DType input, DType output, std::int64_t count) {
    Pointers pointers;
    for (std::size_t k = 0; k < kernel.inputs; ++k)
      pointers.in[k] = add(input, {count}, kernel.domains[k]).data;
    for (std::size_t k = 0; k < kernel.outputs; ++k) pointers.out[k] = add(output, {count}).data;
    return pointers;
  }

 private:
  std::deque<Tensor> tensors_;
  std::uint32_t seed_ = 1;
};

double element_ns(const Runner& runner) {
  // Cheap kernels cross over at sizes that spill from the level-1 cache, so the probe spills too.
  // Expensive kernels get fewer elements.
  constexpr std::int64_t kProbeBytes = 128 << 10;
  constexpr double kSampleNs = 10e3;
  const Binding& binding = runner.binding();
  std::int64_t count =
      std::max(kProbeBytes / std::max<std::int64_t>(runner.element_bytes(), 1) & -kGrain, kGrain);
  Scratch scratch;
  Pointers pointers = scratch.operands(runner.kernel(), binding.input, binding.output, count);
  // A kernel that works in place touches less memory, and needs its input anew each time.
  const void* original = pointers.in[0];
  const bool in_place = binding.requests[0] == Request::kInplace && original != nullptr &&
                        binding.input == binding.output;
  if (in_place) pointers.in[0] = pointers.out[0];
  const auto sample = [&](std::int64_t elements) {
    if (in_place)
      std::memcpy(pointers.out[0], original,
                  static_cast<std::size_t>(elements * size_of(binding.input)));
    return time_ns([&] { runner.run(pointers, 0, elements); });
  };
  const double grain_ns = typical_ns(3, 1e5, [&] { return sample(kGrain); });
  count = std::min(
      count, kGrain * (2 + static_cast<std::int64_t>(kSampleNs / std::max(grain_ns - 100, 1.0))));
  return typical_ns(24, 3e5, [&] { return sample(count); }) / static_cast<double>(count);
}

// Times the kernel as MXNet does: once, and without vectors.
double scalar_element_ns(const Runner& runner) {
  constexpr std::int64_t kCalls = 2048;
  const Kernel& kernel = runner.kernel();
  if (kernel.scalar_loop == nullptr) return element_ns(runner);
  Scratch scratch;
  const Pointers pointers = scratch.operands(kernel, kernel.compute, kernel.compute, kCalls);
  // MXNet's code is in memory by the time that it tunes; a page fault must not count against it
  // here.
  kernel.scalar_loop(runner.state(), pointers, 1);
  return time_ns([&] { kernel.scalar_loop(runner.state(), pointers, kCalls); }) / kCalls;
}

CacheCost caches() {
  const std::int64_t level2 =
      std::clamp<std::int64_t>(read_host().level2_bytes, 256 << 10, 2 << 20);
  const auto bytes = static_cast<std::size_t>(level2);
  std::vector<std::byte> memory(3 * bytes);
  std::size_t turn = 0;
  // By the time that one of the three buffers is used again, the others have evicted it.
  const double ns = typical_ns(6, 1e6, [&] {
    std::byte* to = &memory[turn % 3 * bytes];
    const std::byte* from = &memory[(turn + 1) % 3 * bytes];
    turn += 2;
    return time_ns([&] {
      std::memcpy(to, from, bytes);
      asm volatile("" : : "r"(to) : "memory");
    });
  });
  return {static_cast<double>(level2), ns / static_cast<double>(2 * level2)};
}

}  // namespace

Probes machine_probes() {
  return {fork_join_ns, element_ns,        [](int team) { return region_ns(2, team, 1e6); },
          caches,       scalar_element_ns, now_ns};
}

double now_ns() {
  return std::chrono::duration<double, std::nano>(
             std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

double time_wakeup(int team) {
  // The compiler would drop a region that does nothing at all.
  const auto fork = [team] {
    parallel_for(team, team, 1, [](std::int64_t, std::int64_t) { asm volatile(""); });
  };
  const double first = time_ns(fork);
  return first - time_ns(fork);
}

double time_task(Task& task) {
  return typical_ns(12, 4e5, [&] { return time_ns([&] { task.run(1); }); });
}

double time_twin(const Operator& op, const Call& call, Isa isa) {
  Scratch scratch;
  std::vector<View> memory;
  for (const ConstView& input : call.inputs) {
    const Kernel& kernel = op.kernel(call.pass, input.dtype);
    memory.push_back(scratch.add(input.dtype, input.shape,
                                 kernel.domains[std::min(memory.size(), kernel.inputs - 1)]));
  }
  std::vector<Output> outputs(call.outputs.begin(), call.outputs.end());
  for (Output& output : outputs) {
    if (output.request == Request::kNull) continue;
    const auto twin = std::ranges::find(call.inputs, output.data, &ConstView::data);
    output.data = twin == call.inputs.end() ? scratch.add(output.dtype, output.shape).data
                                            : memory.begin()[twin - call.inputs.begin()].data;
  }
  const std::vector<ConstView> inputs(memory.begin(), memory.end());
  return time_task(*op.bind(op, {call.pass, inputs, outputs, call.scalars}, isa));
}

}  // namespace opbench::ops

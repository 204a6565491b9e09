#include <algorithm>
#include <thread>

#include "harness/pairing/engine.h"
#include "harness/subjects/library/calls/executor.h"
#include "harness/subjects/library/operands/output_check.h"
#include "harness/subjects/library/operands/scan.h"
#include "results/judge/estimate.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

// A stream takes about a thousand launches before the host must wait, and a call may be several.
constexpr std::int64_t kCallsPerHold = 64;
// Device memory is aligned to this, so a copy can be given the same alignment as its original.
constexpr std::int64_t kAlignmentBytes = 256;
constexpr char kMark = 0x6d;
constexpr std::int64_t kMarkedEdgeBytes = 1 << 20;
// Work on a stream that waits for nothing has begun after this long.
constexpr std::chrono::microseconds kHeadStart{500};

class GpuExecutor : public Executor {
 public:
  GpuExecutor(const Operands& operands, Gpu& gpu)
      : host_(operands.tensors()), gpu_(gpu), device_{host_.layout, {}, {}, gpu.stream()} {
    for (std::size_t k = 0; k < host_.outputs.size(); ++k) {
      const Operand& output = host_.layout.outputs[k];
      device_.outputs.push_back(place(host_.outputs[k], output));
      const bool is_read = output.request == Request::kInplace || output.request == Request::kAdd;
      first_values_.push_back(is_read ? place(host_.outputs[k], output) : nullptr);
      if (is_read) gpu_.copy(first_values_[k], host_.outputs[k], output.bytes());
    }
    for (std::size_t k = 0; k < host_.inputs.size(); ++k) {
      const auto twin = std::ranges::find(host_.outputs, host_.inputs[k]);
      if (twin != host_.outputs.end()) {
        device_.inputs.push_back(device_.outputs.begin()[twin - host_.outputs.begin()]);
      } else {
        device_.inputs.push_back(place(host_.inputs[k], host_.layout.inputs[k]));
      }
    }
    upload_inputs();
  }

  const Tensors& tensors() const override { return device_; }

  void call(Kernel& kernel, std::int64_t count) override {
    move_outputs(device_, host_);
    queue(kernel, count);
    gpu_.synchronize();
    move_outputs(host_, device_);
    for (std::size_t k = 0; k < host_.inputs.size(); ++k) {
      const std::int64_t bytes = host_.layout.inputs[k].bytes();
      const std::int64_t edge = std::min(bytes, kWatchedInputBytes);
      for (const std::int64_t offset : {std::int64_t{0}, bytes - edge})
        gpu_.copy(at(host_.inputs[k], offset), at(device_.inputs[k], offset), edge);
    }
    gpu_.synchronize();
  }

  void renew_inputs() override { upload_inputs(); }

  // Only work on the case's stream is timed. That stream is held, and marks the outputs before the
  // call or after it. Work that does not wait for the stream is then lost under the first marks,
  // and work that the stream does not wait for lands on the second.
  void check_order(Kernel& kernel) override {
    mark_outputs();
    const std::int64_t all = count_marks();
    queue(kernel, 1);
    const std::int64_t unwritten = count_marks();
    gpu_.time([&] {
      mark_outputs();
      queue(kernel, 1);
      std::this_thread::sleep_for(kHeadStart);
    });
    const bool starts_early = count_marks() > unwritten + all / 64;
    gpu_.time([&] {
      queue(kernel, 1);
      mark_outputs();
    });
    if (starts_early || count_marks() < all) {
      throw Failure(
          "it leaves work on another stream, which is not timed; queue all of it on "
          "call.stream(), or fork from that stream and join it again with events");
    }
  }

  void restore() override {
    for (std::size_t k = 0; k < first_values_.size(); ++k) {
      if (first_values_[k] != nullptr)
        gpu_.copy(device_.outputs[k], first_values_[k], host_.layout.outputs[k].bytes());
    }
  }

  void evict() override { gpu_.flush_cache(); }

  Routine routine_of(Kernel& kernel) override {
    return timed([&kernel](std::int64_t count) { queue(kernel, count); });
  }

  std::optional<double> time_copy(bool cold) override {
    const std::int64_t bytes = std::max<std::int64_t>(bytes_moved(host_) / 2, 1);
    const Gpu::Memory from = gpu_.allocate(bytes);
    const Gpu::Memory to = gpu_.allocate(bytes);
    if (!from || !to) return std::nullopt;
    const Routine copy = timed([&](std::int64_t count) {
      for (std::int64_t i = 0; i < count; ++i) gpu_.copy(to.get(), from.get(), bytes);
    });
    copy.run(1);
    Drift drift;
    if (cold) drift.restore = [this] { evict(); };
    std::vector<ArmPair> pairs;
    pairs.push_back({{}, "auto", std::make_unique<LocalArm>(copy, drift)});
    const std::vector<double> samples = time_pairs(pairs, {})[0].trial.candidate.values;
    return samples.empty() ? std::nullopt : std::optional(results::median(samples));
  }

 private:
  static void* at(void* data, std::int64_t offset) {
    return static_cast<std::byte*>(data) + offset;
  }

  static void queue(Kernel& kernel, std::int64_t count) {
    try {
      kernel.run(count);
    } catch (const Refusal& refusal) {
      if (refusal.status() == OPBENCH_FAILED) throw GpuFault(refusal.what());
      throw;
    }
  }

  void* place(const void* original, const Operand& operand) {
    static_assert(kGuardBytes % kAlignmentBytes == 0);
    const Gpu::Memory& memory =
        memory_.emplace_back(gpu_.allocate(operand.bytes() + 2 * kGuardBytes + kAlignmentBytes));
    if (!memory) {
      throw Refusal(OPBENCH_SKIPPED,
                    "the GPU has no room for tensors of " +
                        results::format_bytes(static_cast<double>(operand.bytes())));
    }
    return memory.get() + kGuardBytes +
           reinterpret_cast<std::uintptr_t>(original) % kAlignmentBytes;
  }

  void mark_outputs() const {
    for (std::size_t k = 0; k < device_.outputs.size(); ++k) {
      if (const Operand& output = host_.layout.outputs[k]; output.request == Request::kWrite)
        gpu_.fill(device_.outputs[k], kMark, output.bytes());
    }
  }

  // Waits for all streams, and counts the marked elements at both ends of each output.
  std::int64_t count_marks() const {
    std::int64_t marks = 0;
    for (std::size_t k = 0; k < device_.outputs.size(); ++k) {
      const Operand& output = host_.layout.outputs[k];
      if (output.request != Request::kWrite) continue;
      const std::int64_t edge = std::min(output.bytes(), kMarkedEdgeBytes);
      for (const std::int64_t offset : {std::int64_t{0}, output.bytes() - edge}) {
        gpu_.synchronize();
        gpu_.copy(host_.outputs[k], at(device_.outputs[k], offset), edge);
        gpu_.synchronize();
        marks +=
            count_suspects(host_.outputs[k], {output.dtype, {edge / size_of(output.dtype)}}, kMark)
                .filled;
      }
    }
    return marks;
  }

  void upload_inputs() {
    for (std::size_t k = 0; k < host_.inputs.size(); ++k)
      gpu_.copy(device_.inputs[k], host_.inputs[k], host_.layout.inputs[k].bytes());
    gpu_.synchronize();
  }

  // Copies the outputs together with the guard bytes around them.
  void move_outputs(const Tensors& to, const Tensors& from) const {
    for (std::size_t k = 0; k < to.outputs.size(); ++k) {
      gpu_.copy(at(to.outputs[k], -kGuardBytes), at(from.outputs[k], -kGuardBytes),
                to.layout.outputs[k].bytes() + 2 * kGuardBytes);
    }
  }

  Routine timed(const std::function<void(std::int64_t)>& calls) const {
    const auto time_ns = [&gpu = gpu_, calls](std::int64_t count,
                                              const std::function<void()>& restore) {
      double total = 0;
      for (; count > 0; count -= kCallsPerHold) {
        const auto batch = [&] { calls(std::min(count, kCallsPerHold)); };
        auto ns = gpu.time(batch);
        // The host itself may have stalled, so the batch gets a second try.
        if (!ns && restore) restore();
        if (!ns) ns = gpu.time(batch);
        if (!ns) {
          throw Refusal(
              OPBENCH_FAILED,
              "it waits for the GPU; a timed call must only queue work on its stream, and "
              "CUDA_LAUNCH_BLOCKING must be unset");
        }
        total += *ns;
      }
      return total;
    };
    return {.run = calls, .time_ns = time_ns, .was_throttled = [&gpu = gpu_] {
              return gpu.is_throttled();
            }};
  }

  const Tensors& host_;
  Gpu& gpu_;
  Tensors device_;
  std::vector<void*> first_values_;  // An output's entry is null unless calls read that output.
  std::vector<Gpu::Memory> memory_;
};

}  // namespace

std::unique_ptr<Executor> gpu_executor(const Operands& operands, Gpu& gpu) {
  if (operands.tensors().has_sparse())
    throw Refusal(OPBENCH_SKIPPED, "sparse tensors are timed only on the CPU");
  return std::make_unique<GpuExecutor>(operands, gpu);
}

}  // namespace opbench::harness

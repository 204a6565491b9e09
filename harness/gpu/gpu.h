#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "harness/gpu/driver.h"
#include "harness/gpu/throttle.h"

namespace opbench::harness {

// The first visible GPU, for the rest of the process's life. Its context is the primary one, which
// every library's CUDA runtime shares. All that is done with it may throw GpuFault.
class Gpu {
 public:
  using Memory = std::shared_ptr<std::byte>;

  Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  const std::string& name() const { return name_; }
  ops::cuda::Stream stream() const { return stream_; }

  // Null if there is no room.
  Memory allocate(std::int64_t bytes) const;

  // These two are queued. Either side of a copy may be the host's.
  void copy(void* to, const void* from, std::int64_t bytes) const;
  void flush_cache() const;

  void synchronize() const;

  // The nanoseconds that the GPU takes for what `queue` puts on the stream. The stream is held
  // until all of it is there, so the host's pace has no part. Absent if the hold ran out first.
  std::optional<double> time(const std::function<void()>& queue) const;

  bool sees_throttling() const { return throttle_.has_value(); }
  bool is_throttled() const { return throttle_ && throttle_->is_active(); }

 private:
  void check(int status) const;

  Driver driver_;
  std::string name_;
  ops::cuda::Stream stream_ = nullptr;
  void* start_ = nullptr;
  void* stop_ = nullptr;
  void* hold_ = nullptr;
  void* flags_ = nullptr;  // See hold.ptx.
  void* flags_on_device_ = nullptr;
  std::int64_t flush_bytes_ = 0;
  Memory flush_;
  std::optional<Throttle> throttle_;
};

struct GpuReport {
  std::string name = {};
  std::string problem = {};  // Why there is none to use.
  bool sees_throttling = false;
};

// Starts the GPU only once a case needs it, which takes a good part of a second.
class LazyGpu {
 public:
  // With `is_known`, an earlier process has used the GPU.
  explicit LazyGpu(bool is_known) : is_known_(is_known) {}

  const GpuReport& report();

  // If there is a problem, it throws GpuFault for a known GPU, and otherwise Refusal, as a skip.
  Gpu& get();

 private:
  bool is_known_;
  std::optional<Gpu> gpu_;
  std::optional<GpuReport> report_;
};

}  // namespace opbench::harness

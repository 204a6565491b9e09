#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "harness/subjects/library/gpu/driver.h"
#include "harness/subjects/library/gpu/throttle.h"
#include "harness/subjects/subject.h"

namespace opbench::harness {

// This holds the first visible GPU for the rest of the process's life. It uses the primary context,
// which every library's CUDA runtime shares. Any of its functions may throw GpuFault.
class Gpu {
 public:
  using Memory = std::shared_ptr<std::byte>;

  Gpu();
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;

  const std::string& name() const { return name_; }
  ops::cuda::Stream stream() const { return stream_; }

  // Returns null if there is no room.
  Memory allocate(std::int64_t bytes) const;

  // These only queue their work. Either side of a copy may be host memory.
  void copy(void* to, const void* from, std::int64_t bytes) const;
  void fill(void* start, char byte, std::int64_t bytes) const;
  void flush_cache() const { fill(flush_.get(), 0, flush_bytes_); }

  void synchronize() const;

  // Returns the GPU's nanoseconds for what `queue` puts on the stream. The stream is held until all
  // is queued, so the host's pace plays no part. Returns nothing if the hold runs out first.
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

// This starts the GPU only once a case needs it, since starting is slow.
class LazyGpu {
 public:
  // `is_known` says that an earlier process has used the GPU.
  explicit LazyGpu(bool is_known) : is_known_(is_known) {}

  const GpuReport& report();

  // If the GPU is unusable, this throws GpuFault for a known one and otherwise Refusal, as a skip.
  Gpu& get();

 private:
  bool is_known_;
  std::optional<Gpu> gpu_;
  std::optional<GpuReport> report_;
};

}  // namespace opbench::harness

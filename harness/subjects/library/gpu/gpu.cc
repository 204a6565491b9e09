#include "harness/subjects/library/gpu/gpu.h"

#include <array>
#include <atomic>

#include "harness/subjects/library/load/library.h"

namespace opbench::harness {
namespace {

constexpr const char* kHold =
#include "hold.ptx.inc"
    ;

void* open_driver() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw GpuFault("no NVIDIA driver is installed");
  return library;
}

}  // namespace

Gpu::Gpu() : driver_{open_driver()} {
  int device = 0;
  void* context = nullptr;
  check(driver_.init(0));
  check(driver_.device(&device, 0));
  check(driver_.retain_context(&context, device));
  check(driver_.set_context(context));

  std::array<char, 256> text{};
  check(driver_.device_name(text.data(), static_cast<int>(text.size()), device));
  name_ = text.data();
  check(driver_.bus_id(text.data(), static_cast<int>(text.size()), device));
  throttle_ = Throttle::of(text.data());

  // The stream takes turns with the default one, so a kernel that is launched there is timed too.
  check(driver_.create_stream(&stream_, 0));
  check(driver_.create_event(&start_, 0));
  check(driver_.create_event(&stop_, 0));
  void* module = nullptr;
  check(driver_.load_module(&module, kHold));
  check(driver_.find_kernel(&hold_, module, "hold"));
  check(driver_.allocate_on_host(&flags_, 2 * sizeof(std::uint32_t), Driver::kMappedOnDevice));
  check(driver_.device_address(&flags_on_device_, flags_, 0));

  int cache_bytes = 0;
  check(driver_.attribute(&cache_bytes, Driver::kL2CacheSize, device));
  flush_bytes_ = 2 * std::int64_t{cache_bytes};
  flush_ = allocate(flush_bytes_);
  if (!flush_) check(Driver::kOutOfMemory);
}

void Gpu::check(int status) const {
  if (status == 0) return;
  const char* text = nullptr;
  driver_.error_text(status, &text);
  throw GpuFault("CUDA error: " + (text == nullptr ? std::to_string(status) : text));
}

Gpu::Memory Gpu::allocate(std::int64_t bytes) const {
  void* start = nullptr;
  const int status = driver_.allocate(&start, static_cast<std::size_t>(bytes));
  if (status == Driver::kOutOfMemory) return nullptr;
  check(status);
  return {static_cast<std::byte*>(start), driver_.free};
}

void Gpu::copy(void* to, const void* from, std::int64_t bytes) const {
  if (bytes > 0) check(driver_.copy(to, from, static_cast<std::size_t>(bytes), stream_));
}

void Gpu::fill(void* start, char byte, std::int64_t bytes) const {
  if (bytes > 0)
    check(driver_.fill(start, static_cast<unsigned char>(byte), static_cast<std::size_t>(bytes),
                       stream_));
}

void Gpu::synchronize() const { check(driver_.synchronize()); }

std::optional<double> Gpu::time(const std::function<void()>& queue) const {
  const std::atomic_ref released(static_cast<std::uint32_t*>(flags_)[0]);
  const std::atomic_ref ran_out(static_cast<std::uint32_t*>(flags_)[1]);
  released = 0;
  ran_out = 0;
  void* flags = flags_on_device_;
  void* parameters = &flags;
  check(driver_.launch(hold_, 1, 1, 1, 1, 1, 1, 0, stream_, &parameters, nullptr));
  try {
    check(driver_.record(start_, stream_));
    queue();
    check(driver_.record(stop_, stream_));
  } catch (...) {
    released = 1;
    synchronize();
    throw;
  }
  released = 1;
  synchronize();
  if (ran_out != 0) return std::nullopt;
  float milliseconds = 0;
  check(driver_.elapsed_ms(&milliseconds, start_, stop_));
  return 1e6 * milliseconds;
}

const GpuReport& LazyGpu::report() {
  if (report_) return *report_;
  try {
    const Gpu& gpu = gpu_.emplace();
    return report_.emplace(GpuReport{gpu.name(), "", gpu.sees_throttling()});
  } catch (const GpuFault& fault) {
    return report_.emplace(
        GpuReport{.problem = std::string("there is no usable GPU: ") + fault.what()});
  }
}

Gpu& LazyGpu::get() {
  if (report().problem.empty()) return *gpu_;
  if (is_known_) throw GpuFault(report().problem);
  throw Refusal(OPBENCH_SKIPPED, report().problem);
}

}  // namespace opbench::harness

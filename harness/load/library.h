#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/cases/description.h"
#include "harness/load/library_file.h"
#include "harness/load/tensors.h"
#include "opbench/abi.h"
#include "opbench/exact.h"
#include "opbench/layout.h"
#include "results/axes.h"

namespace opbench::harness {

using results::Axes;

// A library's answer other than OPBENCH_OK.
class Refusal : public std::runtime_error {
 public:
  Refusal(std::int32_t status, const std::string& reason)
      : std::runtime_error(reason), status_(status) {}

  std::int32_t status() const { return status_; }

 private:
  std::int32_t status_;
};

// A prepared case.
class Kernel {
 public:
  Kernel(const opbench_library& calls, void* handle)
      : calls_(&calls), handle_(handle, calls.release) {}

  // Throws Refusal.
  void run(std::int64_t iterations);

  // Of the last run.
  int threads_used() const { return last_.threads_used; }
  std::string route() const { return last_.route == nullptr ? "" : last_.route; }

  // What the library's tuner believes. Throws Refusal if it has none.
  opbench_estimate estimate() const;

 private:
  const opbench_library* calls_;
  std::unique_ptr<void, void (*)(void*)> handle_;
  opbench_outcome last_{};
};

// An operator library in this process. It is never unloaded: its OpenMP threads may outlive it.
class LoadedLibrary {
 public:
  // Throws InputError if the file is no operator library.
  explicit LoadedLibrary(const LibraryFile& file);
  LoadedLibrary(const LoadedLibrary&) = delete;
  LoadedLibrary& operator=(const LoadedLibrary&) = delete;

  const Description& description() const { return description_; }

  // These four throw Refusal.
  Layout layout(const Axes& axes) const;
  // For a case that was planned although it does not fit its operator, as split does not a flat
  // shape.
  Layout layout_or_skip(const Axes& axes) const;
  Kernel prepare(const Axes& axes, const Tensors& tensors) const;
  // What one call must leave at some indices of an output; absent if the library does not say.
  std::optional<std::vector<Expected>> reference(const Axes& axes, const Tensors& tensors,
                                                 std::size_t output,
                                                 std::span<const std::int64_t> indices) const;

  // What its tuner has measured, as a profile's text. Empty if it makes none.
  std::string profile() const;

  // A symbol of the library or of what it depends on, or null.
  void* symbol(const char* name) const;

 private:
  void* handle_;
  opbench_library calls_{};
  Description description_;
};

}  // namespace opbench::harness

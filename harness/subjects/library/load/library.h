#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/pairing/arm.h"
#include "harness/subjects/library/catalog/description.h"
#include "harness/subjects/library/load/tensors.h"
#include "opbench/abi.h"
#include "opbench/exact.h"
#include "opbench/layout.h"

namespace opbench::harness {

// This is thrown when a library answers anything but OPBENCH_OK.
class Refusal : public Failure {
 public:
  Refusal(std::int32_t status, const std::string& reason)
      : Failure(reason, status == OPBENCH_SKIPPED ? Status::kSkipped : Status::kFailed),
        status_(status) {}

  std::int32_t status() const { return status_; }

 private:
  std::int32_t status_;
};

// The outcome is a skip if the error is one, and a failure otherwise.
inline Outcome outcome_of(const std::exception& error) {
  const auto* failure = dynamic_cast<const Failure*>(&error);
  return failure != nullptr ? failure->outcome() : Outcome{Outcome::Status::kFailed, error.what()};
}

// A kernel is a case that a library has prepared to run.
class Kernel {
 public:
  Kernel(const opbench_library& calls, void* handle)
      : calls_(&calls), handle_(handle, calls.release) {}

  // Throws Refusal.
  void run(std::int64_t iterations);

  // These two describe the last run.
  int threads_used() const { return last_.threads_used; }
  std::string route() const { return last_.route == nullptr ? "" : last_.route; }

  // Returns what the library's tuner expects of the case. Throws Refusal if there is no tuner.
  opbench_estimate estimate() const;

 private:
  const opbench_library* calls_;
  std::unique_ptr<void, void (*)(void*)> handle_;
  opbench_outcome last_{};
};

// This loads an operator library into this process for good, as its OpenMP threads may outlive it.
class LoadedLibrary {
 public:
  // Throws InputError if the file is not an operator library. See open_shared_object() on `copies`.
  explicit LoadedLibrary(const BuildFile& file, bool copies = false);
  LoadedLibrary(const LoadedLibrary&) = delete;
  LoadedLibrary& operator=(const LoadedLibrary&) = delete;

  const Description& description() const { return description_; }

  // These five throw Refusal.
  const OperatorInfo& operator_of(const Parameters& params) const;
  Layout layout(const Parameters& params) const;
  // Turns an invalid case into a skip. A plan may hold one, such as split on a flat shape.
  Layout layout_or_skip(const Parameters& params) const;
  Kernel prepare(const Parameters& params, const Tensors& tensors) const;
  // Returns what one call must leave at some indices of an output, if the library has a reference.
  std::optional<std::vector<Expected>> reference(const Parameters& params, const Tensors& tensors,
                                                 std::size_t output,
                                                 std::span<const std::int64_t> indices) const;

  // Returns what the tuner has measured, as a profile's text. It is empty if there is no profile.
  std::string profile() const;

  // Returns a symbol of the library or of its dependencies, or null.
  void* symbol(const char* name) const;

 private:
  void* handle_;
  opbench_library calls_{};
  Description description_;
};

}  // namespace opbench::harness

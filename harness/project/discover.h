#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "harness/system/checkout.h"

namespace opbench::harness {

// A CMake project is built here, so that the user's own folders keep their settings.
inline constexpr const char* kOwnBuildFolder = "build-opbench";

struct FoundSubject {
  enum class Kind { kProgram, kLibrary, kScript, kAsv, kPytest };

  Kind kind;
  std::filesystem::path file;  // It is relative to the root.
  std::string build = {};      // It is empty if none is needed, or none is known.
  std::string name = {};
};

// Returns the benchmarks of the project itself, with unique names. It configures a CMake project,
// but builds nothing, and runs no benchmark. Throws InputError if CMake fails, and Interrupted.
std::vector<FoundSubject> discover_subjects(const Checkout& checkout,
                                            const std::function<void(const std::string&)>& say);

}  // namespace opbench::harness

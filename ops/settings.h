#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string_view>

#include "opbench/ops/cpu/isa.h"
#include "opbench/ops/dtype.h"
#include "opbench/ops/tuning/policy.h"

namespace opbench::ops {

enum class Mode {
  kAlways,  // AlwaysOMP: every call uses the whole team.
  kAuto,    // The tuner chooses.
  kNever,   // NeverOMP: every call runs on the caller's thread.
};

inline constexpr std::array<std::string_view, 3> kModeNames{"always", "auto", "never"};

enum class Backend {
  kNative,
  kOneDnn,  // For every call that it can take.
  kAuto,    // For those of them at which it measures faster.
};

// What is left open comes from the variable named beside it, or else has its default.
struct Settings {
  Mode mode = Mode::kAuto;
  int threads = 0;  // The team's size. 0 is OpenMP's default, cut to the CPUs available.
  std::optional<Isa> isa = {};  // OPBENCH_ISA; the best.
  Policy policy = {};
  std::map<DType, Mode> modes = {};         // OPBENCH_MODES. What auto means for some dtypes.
  std::optional<bool> tuning = {};          // OPBENCH_TUNING; on. Off, auto means always.
  std::optional<double> weight_scale = {};  // OPBENCH_WEIGHT_SCALE; 1. More goes parallel sooner.
  Backend backend = Backend::kNative;
  std::optional<bool> onednn = {};  // OPBENCH_ONEDNN; on. Off, every back end is the native one.
};

// With nothing left open. Throws Error for a setting that is malformed, or that this machine cannot
// run.
Settings completed(Settings settings);

// The file that OPBENCH_PROFILE names, if any.
std::optional<std::filesystem::path> profile_in_environment();

}  // namespace opbench::ops

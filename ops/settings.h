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
  kOneDnn,  // oneDNN takes every call that it can.
  kAuto,    // oneDNN takes the calls at which it measures faster.
};

// A setting that is left open comes from the variable named beside it, or else has its default.
struct Settings {
  Mode mode = Mode::kAuto;
  int threads = 0;  // This is the team's size. 0 means OpenMP's default, up to the CPUs available.
  std::optional<Isa> isa = {};  // OPBENCH_ISA defaults to the best.
  Policy policy = {};
  std::map<DType, Mode> modes = {};  // OPBENCH_MODES says what auto means for some dtypes.
  std::optional<bool> tuning = {};   // OPBENCH_TUNING defaults to on. If off, auto means always.
  // OPBENCH_WEIGHT_SCALE defaults to 1. A larger scale goes parallel sooner.
  std::optional<double> weight_scale = {};
  Backend backend = Backend::kNative;
  std::optional<bool> onednn = {};  // OPBENCH_ONEDNN defaults to on. If off, all calls are native.
};

// Fills in every setting that is left open. Throws Error for a setting that is malformed, or that
// this machine cannot run.
Settings completed(Settings settings);

// Returns the file that OPBENCH_PROFILE names, if any.
std::optional<std::filesystem::path> profile_in_environment();

}  // namespace opbench::ops

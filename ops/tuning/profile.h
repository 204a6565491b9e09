#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "opbench/ops/tuning/model.h"

namespace opbench::ops {

// A profile holds what a tuner has measured, or is to take as measured.
struct Profile {
  std::string machine = {};            // This is the text of machine_kind().
  std::map<int, ForkCost> forks = {};  // The key is the team's size.
  std::optional<CacheCost> caches = {};
  // This maps names like "relu/forward/float32" to nanoseconds for each element.
  std::map<std::string, double> kernels = {};
};

// Describes this machine by its processor, usable cores, caches and best instruction set.
std::string machine_kind();

std::string to_text(const Profile& profile);

// Both throw Error. The second also refuses a profile from another kind of machine.
Profile parse_profile(const std::string& text);
Profile load_profile(const std::filesystem::path& file);

}  // namespace opbench::ops

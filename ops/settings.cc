#include "opbench/ops/settings.h"

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string>

#include "opbench/ops/cpu/team.h"
#include "opbench/ops/error.h"
#include "opbench/ops/text.h"

namespace opbench::ops {
namespace {

// This is the one place that reads the environment.
struct Variable {
  explicit Variable(const char* variable) : name(variable) {
    if (const char* value = std::getenv(name)) text = trim(value);
  }

  [[noreturn]] void reject(const std::string& advice) const {
    throw Error(std::string(name) + " is \"" + text + "\", but " + advice);
  }

  const char* name;
  std::string text;
};

// OpenMP's default follows OMP_NUM_THREADS and the mask that the process started with, but ignores
// the CPU quota.
int default_team() {
  const int threads = omp_get_max_threads();
  return Variable("OMP_NUM_THREADS").text.empty() ? std::min(threads, available_cpus()) : threads;
}

Isa default_isa() {
  const Variable variable("OPBENCH_ISA");
  if (variable.text.empty()) return best_isa();
  std::string names;
  for (const Isa isa : runnable_isas()) {
    if (name_of(isa) == lower(variable.text)) return isa;
    names.append(names.empty() ? "" : ", ").append(name_of(isa));
  }
  variable.reject("this processor runs " + names);
}

std::map<DType, Mode> default_modes() {
  const Variable variable("OPBENCH_MODES");
  std::map<DType, Mode> modes;
  for (const std::string& item : split(lower(variable.text), ",")) {
    if (item.empty()) continue;
    const std::vector<std::string> sides = split(item, "=");
    const auto* dtype = std::ranges::find(kDTypeNames, sides[0]);
    const auto* mode = std::ranges::find(kModeNames, split(sides.back(), "omp")[0]);
    if (sides.size() != 2 || dtype == kDTypeNames.end() || mode == kModeNames.end()) {
      variable.reject("\"" + item +
                      "\" is not a dtype and a mode, as in int8=never,float64=always");
    }
    modes[static_cast<DType>(dtype - kDTypeNames.begin())] =
        static_cast<Mode>(mode - kModeNames.begin());
  }
  return modes;
}

bool is_on(const char* name) {
  const Variable variable(name);
  const std::string word = lower(variable.text);
  if (word == "off" || word == "0" || word == "false" || word == "no") return false;
  if (word.empty() || word == "on" || word == "1" || word == "true" || word == "yes") return true;
  variable.reject("must be on or off");
}

bool is_scale(double scale) { return scale > 0 && std::isfinite(scale); }

double default_weight_scale() {
  const Variable variable("OPBENCH_WEIGHT_SCALE");
  const double scale = variable.text.empty() ? 1 : parse_number<double>(variable.text).value_or(0);
  if (!is_scale(scale)) variable.reject("must be a number above 0, like 1.5");
  return scale;
}

}  // namespace

Settings completed(Settings settings) {
  if (!settings.isa) settings.isa = default_isa();
  if (!settings.weight_scale) settings.weight_scale = default_weight_scale();
  settings.tuning =
      OPBENCH_TUNING && (settings.tuning ? *settings.tuning : is_on("OPBENCH_TUNING"));
  if (!settings.onednn) settings.onednn = is_on("OPBENCH_ONEDNN");
  settings.modes.merge(default_modes());
  if (*settings.isa > best_isa())
    throw Error("this processor cannot run " + std::string(name_of(*settings.isa)));
  if (settings.threads < 0)
    throw Error("threads must be 0 or more, not " + std::to_string(settings.threads));
  if (!is_scale(*settings.weight_scale))
    throw Error("the weight scale must be above 0, not " + std::to_string(*settings.weight_scale));
  if (settings.policy.grain < 1)
    throw Error("the grain must be 1 or more, not " + std::to_string(settings.policy.grain));
  settings.threads =
      std::min(settings.threads == 0 ? default_team() : settings.threads, omp_get_thread_limit());
  return settings;
}

std::optional<std::filesystem::path> profile_in_environment() {
  const Variable variable("OPBENCH_PROFILE");
  if (variable.text.empty()) return std::nullopt;
  return variable.text;
}

}  // namespace opbench::ops

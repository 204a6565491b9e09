#include "results/run.h"

#include <fmt/format.h>

namespace opbench::results {

std::string Machine::kind() const {
  return fmt::format("{}, {} core{}{}{}{}{}", processor, cores, cores == 1 ? "" : "s",
                     caches.empty() ? "" : ", ", caches, gpu.empty() ? "" : ", ", gpu);
}

}  // namespace opbench::results

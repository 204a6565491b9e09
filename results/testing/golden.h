#pragma once

#include "results/testing/scratch.h"

namespace opbench::results {

// With OPBENCH_UPDATE_GOLDEN set, the file is rewritten instead.
inline void expect_golden(const std::string& name, const std::string& text) {
  const std::string file = OPBENCH_SOURCE_DIR "/results/testing/golden/" + name;
  if (std::getenv("OPBENCH_UPDATE_GOLDEN") != nullptr) std::ofstream(file) << text;
  EXPECT_EQ(text, contents(file));
}

}  // namespace opbench::results

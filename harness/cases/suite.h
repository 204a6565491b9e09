#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/cases/selection.h"

namespace opbench::harness {

// The union of some selections.
struct Suite {
  std::string name;
  std::vector<Selection> blocks;
  std::optional<double> threshold = {};
  std::vector<std::pair<std::string, double>> thresholds = {};  // By pattern, in the file's order.

  // That of the last pattern which matches.
  std::optional<double> threshold_for(const std::string& case_name) const;
};

// The keys at the top of the TOML text are one block; or, if it has [[cases]] tables, each of those
// is one, and inherits the top's keys. The suites of `folder` that it includes add their own
// blocks. Throws InputError with the line.
Suite parse_suite(std::string_view text, const std::string& name,
                  const std::filesystem::path& folder = {});

// One of the suites in `folder` by its name, or else a file.
Suite load_suite(const std::string& name, const std::filesystem::path& folder);

}  // namespace opbench::harness

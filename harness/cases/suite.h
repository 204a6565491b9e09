#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/cases/selection.h"

namespace opbench::harness {

// A suite is the union of some selections, which are called its blocks.
struct Suite {
  std::string name;
  std::vector<Selection> blocks;
  std::optional<double> threshold = {};
  std::vector<std::pair<std::string, double>> thresholds = {};  // Patterns are in file order.
  bool is_default = false;                                      // The command line names none.

  // Returns the threshold of the last pattern that matches the case.
  std::optional<double> threshold_for(const std::string& case_name) const;
};

// The keys at the top of the TOML text form one block. If the text has [[cases]] tables, each table
// is a block instead, and inherits those keys. The suites that it includes from `folder` add their
// own blocks. Throws InputError, which names the line.
Suite parse_suite(std::string_view text, const std::string& name,
                  const std::filesystem::path& folder = {});

Values suites_in(const std::filesystem::path& folder);

// `name` is the name of a suite in `folder`, or else the path of a file.
Suite load_suite(const std::string& name, const std::filesystem::path& folder);

}  // namespace opbench::harness

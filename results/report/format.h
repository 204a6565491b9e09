#pragma once

#include <array>
#include <string>
#include <string_view>

#include "results/report/table.h"

namespace opbench::results {

enum class Format { kTable, kJson, kCsv, kMarkdown };

inline constexpr std::array<std::string_view, 4> kFormatNames{"table", "json", "csv", "markdown"};

inline bool is_for_programs(Format format) {
  return format == Format::kJson || format == Format::kCsv;
}

// `name` is the table's key in JSON.
std::string render(const Table& table, const std::string& name, Format format);

}  // namespace opbench::results

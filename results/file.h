#pragma once

#include <filesystem>
#include <string>

namespace opbench::results {

// Replaces a file's contents, and throws if that fails.
void save(const std::filesystem::path& file, const std::string& text);

}  // namespace opbench::results

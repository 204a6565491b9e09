#pragma once

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "results/error.h"

namespace opbench::harness {

// A file that cannot be read is empty.
inline std::string text_of_file(const std::filesystem::path& file) {
  return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
}

// Throws InputError if the file cannot be read.
inline std::string read_text(const std::filesystem::path& file) {
  if (!std::ifstream(file)) throw results::InputError(file.string() + ": " + std::strerror(errno));
  return text_of_file(file);
}

}  // namespace opbench::harness

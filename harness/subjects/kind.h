#pragma once

#include <array>
#include <filesystem>
#include <string>

namespace opbench::harness {

// These are the words of --as.
inline constexpr auto kKinds = std::to_array<std::string_view>(
    {"google-benchmark", "catch2", "script", "pytest", "asv", "command"});

// Throws InputError if the text names no kind.
std::string parse_kind(const std::string& text);

bool is_python_kind(const std::string& kind);

// Returns the kind of a program, script or folder, or empty text if it is none that opbench knows.
// A command is never recognised.
std::string recognise(const std::filesystem::path& path);

// Returns pytest or asv if Python source has that tool's benchmarks, or else empty text.
std::string kind_of_source(const std::filesystem::path& file);

// Returns where PATH has a command that is named without a folder, and is not here.
std::filesystem::path find_command(const std::filesystem::path& word);

// Returns the last part of a path, even of "." or of one that ends in a slash.
std::string name_of_path(const std::filesystem::path& path);

}  // namespace opbench::harness

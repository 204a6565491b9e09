#pragma once

#include <filesystem>
#include <string>

#include <toml++/toml.h>

// Suites and projects are written in TOML. These functions throw InputError, which names the line.
namespace opbench::harness {

toml::table parse_toml(std::string_view text, const std::string& name);

// Returns text like "suite.toml:12".
std::string place_of(const toml::node& node, const std::string& name);

}  // namespace opbench::harness

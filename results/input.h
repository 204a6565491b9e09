#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace opbench::results {

// An input is a file that a case reads or runs, and that is not one of its build's own files.
struct Input {
  // Code is always archived. Data is only hashed, unless --with names it.
  enum class Kind { kCode, kData };

  std::string path;  // It is absolute, and has no link in its folders.
  Kind kind = Kind::kData;
  std::string hash = {};

  bool operator==(const Input&) const = default;
};

// They are sorted by path.
using Inputs = std::vector<Input>;

// An output is a file that the subject writes. A baseline gets its own.
struct Output {
  // A baseline starts without a cache, which the subject has made from nothing, and with a copy of
  // state.
  enum class Kind { kCache, kState };

  Kind kind = Kind::kCache;
  std::string hash = {};  // The subject last left it with these contents.
};

using Outputs = std::map<std::string, Output>;  // The keys are paths.

// These are the files that a case was seen to use.
struct UsedFiles {
  Inputs inputs = {};
  Outputs outputs = {};
};

constexpr std::array<std::string_view, 2> names_of(Input::Kind /*any*/) { return {"code", "data"}; }
constexpr std::array<std::string_view, 2> names_of(Output::Kind /*any*/) {
  return {"cache", "state"};
}

// Returns the input at this path, or null.
const Input* find_input(const Inputs& inputs, const std::string& path);
// Adds an input, unless there is one at its path.
void insert_input(Inputs& inputs, const Input& input);

// Returns whether the system's packages or a Python interpreter brought the file.
bool is_of_the_system(const std::string& path);
// The loader, and the libraries that must be of its release, cannot be replayed.
bool is_of_the_c_library(const std::string& path);
// Returns whether pip or its like has installed the file.
bool is_installed(const std::string& path);
// Returns whether the file has a name under which passwords are kept.
bool may_hold_secrets(const std::filesystem::path& path);
// Returns whether the folder is a virtual environment, or one of conda's.
bool is_environment(const std::filesystem::path& folder);

// Returns whether the path is the place, or lies in it. Both must be normal.
bool lies_in(const std::string& path, const std::string& place);

}  // namespace opbench::results

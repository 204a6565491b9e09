#pragma once

#include "harness/subjects/live.h"

namespace opbench::harness {

// This is one function that a script declares. It has a case for each combination of the values.
struct Declaration {
  std::string name;
  std::vector<std::pair<std::string, Values>> axes = {};
  std::string key = {};  // Every interpreter knows it by this, in whatever order it is declared.
  std::string version = {};  // An asv benchmark gets another when its work changes.
  bool is_resident = false;  // It measures the peak memory of its process.
  results::Counters counters = {};
};

// This is what a script says of itself in one interpreter.
struct Script {
  std::vector<Declaration> declarations = {};
  Values modes = {};           // There are none unless it can set the size of its team.
  Values team_variables = {};  // These environment variables set that size.
  Variables always_variables = {};

  Values packages = {};  // These are the paths of those that it imports, or that --with names.
  std::map<std::string, std::size_t> named = {};  // These declarations are cases as they stand.
  std::map<std::string, std::size_t> combinations = {};  // Each has its declaration's index.
  std::string interpreter = {};
  std::string python_version = {};
  std::string standard_library = {};
  std::vector<Dependency> loaded = {};
};

// Returns whether the subject is another tool's benchmarks, and no script of opbench's.
inline bool is_suite(const SubjectOptions& stated) {
  return stated.kind == "asv" || stated.kind == "pytest";
}

// Links are kept, since a virtual environment is known by the place of its link to the interpreter.
std::string interpreter_named(const std::string& word);

// Returns the words that make an interpreter call main() in a module of our package.
Values words_to_run(const std::string& module);

// Returns how to start the file's interpreter on it. Each of `packages` is a name, or an absolute
// path. The script imports those from there.
Executable executable_for(const BuildFile& file, const Values& packages,
                          const SubjectOptions& stated, const ProcessOptions& options);

// Returns an executable that follows the redirections from its very start.
Executable redirected(Executable executable, const results::Redirections& redirections);

// Throws Failure if the script cannot be loaded.
Script list_script(const Executable& executable);

// Starts an interpreter, and returns once it has loaded the script.
std::unique_ptr<Child> start_script(const Executable& executable, const Child::Options& options);

}  // namespace opbench::harness

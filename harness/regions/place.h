#pragma once

#include "harness/code/binary.h"
#include "harness/regions/table.h"

namespace opbench::harness {

// This finds the names and lines of a build's sites. The process that showed them may have run
// copies of its files, which must still exist.
class Places {
 public:
  // `name` is the subject's, which stands for the build's own file.
  Places(BuildFile build, std::string name) : build_(std::move(build)), name_(std::move(name)) {}

  // Returns a region that has only its place.
  results::Region find(const Site& site);

 private:
  struct Module {
    std::string name;
    Binary binary;
  };

  std::string name_of_module(const std::string& path) const;

  BuildFile build_;
  std::string name_;
  std::map<std::string, Module> modules_;
};

}  // namespace opbench::harness

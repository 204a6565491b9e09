#pragma once

#include "harness/process/child.h"

namespace opbench::harness {

struct Benchmark {
  std::string case_name;  // It ends in " #2" for the second benchmark of a name.
  std::string name;
  std::size_t namesakes = 0;  // This many of its name come before it.
};

// This is what a program says of itself.
struct Listing {
  std::vector<Benchmark> benchmarks;
  bool speaks_protocol = false;
  bool takes_flags = true;  // A program in another language may know only the protocol.
  std::vector<Dependency> loaded = {};

  // Returns null if the program has no such case.
  const Benchmark* find(const std::string& case_name) const;
};

std::vector<Benchmark> benchmarks_named(const Values& names);

// Throws Failure if the file is no working benchmark program.
Listing list_benchmarks(const Executable& executable);

// Picks the names out of a program's standard output. `noise` is its output when it lists none.
Values names_in(const std::string& output, const std::string& noise);

}  // namespace opbench::harness

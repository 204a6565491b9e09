#pragma once

#include "harness/code/binary.h"
#include "harness/code/lines.h"
#include "harness/probe/probe.h"

namespace opbench::harness {

// A frame is one function of a stack, as people know it.
struct Frame {
  std::string name;
  std::string path;       // It is that of its binary, or of its Python source.
  std::string line = {};  // It is like "sort.cc:12", or empty.
  bool is_own = true;     // It is not the C library's, the interpreter's or another runtime's.
  bool is_inlined = false;
};

// Returns whether the file comes with a language, and is not the code under test.
bool is_runtime_file(const std::string& path);

// Returns the Python package that has a file, or else the file's name.
std::string package_of(const std::string& path);

// A symbolizer names the places in one build's files.
class Symbolizer {
 public:
  // The code that a harness wraps around a case goes by this name from now on.
  void set_case(std::string name) { case_ = std::move(name); }

  // Returns the function whose symbol covers the address.
  Frame function_at(const Address& address);

  // Returns the frames below the harness, the outermost first. Python's come before the native ones
  // below them. Of a runtime's, it keeps only those in which the stack ends.
  std::vector<Frame> frames_of(const Stack& stack);

  Binary& binary_of(const std::string& file);

 private:
  struct File {
    explicit File(const std::string& path) : binary(path), source(path) {}

    Binary binary;
    SourceMap source;
    std::map<std::uint64_t, std::vector<SourceFrame>> frames;
  };

  const std::string& name_of(const std::string& symbol);
  void add_own(const Address& address, Frame function, std::vector<Frame>& frames);

  std::string case_;
  std::map<std::string, File> files_;
  std::map<std::string, std::string> names_;  // The keys are mangled.
  std::map<std::string, Frame> python_;       // The keys are lines of the interpreter's.
};

}  // namespace opbench::harness

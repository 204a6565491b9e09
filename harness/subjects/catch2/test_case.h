#pragma once

#include "harness/process/child.h"

namespace opbench::harness {

struct Pace;

// Returns the names of the test cases that a Catch2 program runs by default or by its arguments,
// and of those that are tagged as benchmarks. Throws Failure.
Values list_test_cases(const Executable& program, std::vector<Dependency>* loaded = nullptr);

// This runs one test case of a Catch2 program, in a fresh process each time.
class TestCase {
 public:
  struct Order {
    int target = -1;  // It counts the test's benchmarks. The others are cut short.
    int samples = 1;
    double sample_ns = 0;
    Child::Options options = {};
    bool counts_threads = false;
  };

  struct Result {
    std::vector<CaseResult> cases;  // A test that stops before any benchmark stands as one.
    std::vector<double> iterations;
    bool had_threads = false;
    int threads = 1;
    double waited_ns = 0;
  };

  explicit TestCase(std::string name);

  // Throws Failure if the program ends without a result.
  Result run(const Executable& program, const Order& order) const;

  // Returns false if Catch2 sizes the samples by itself, as in a statically linked program.
  bool is_paced() const;

 private:
  std::string name_;
  Descriptor library_;
  MemoryFile memory_{"opbench-pace"};
  std::shared_ptr<Pace> pace_;
};

}  // namespace opbench::harness

#pragma once

#include "harness/subjects/catch2/test_case.h"
#include "harness/subjects/lazy_listing.h"

namespace opbench::harness {

// This is one build of a Catch2 program. A benchmark shows only when its test case runs, so each of
// those is run once, when a name is first looked for in it.
class Catch2Build {
 public:
  explicit Catch2Build(Executable copy) : program(std::move(copy)) {}

  // Returns the test case that has a benchmark, and the benchmark's place in it. Throws Failure.
  std::pair<const TestCase*, int> find(const std::string& name);

  Executable program;

 private:
  LazyListing listed_;
  Values tests_;
  std::map<std::string, std::pair<TestCase, Values>> benchmarks_;
};

// Returns the names of a test case's benchmarks. One that fails stands as a case itself.
Values benchmarks_in(const TestCase& test, const std::string& name, const Executable& program);

// Each turn of this arm is a fresh process.
class Catch2Arm : public CallingArm {
 public:
  Catch2Arm(Catch2Build& build, std::string name, Variables variables = {})
      : build_(build), name_(std::move(name)), variables_(std::move(variables)) {}

  void prepare(std::uint64_t placement) override;
  Sample sample(const Turn& turn) override;
  Sample run(const Turn& turn) override;
  void advance(Window& window, Turn turn) override;

  bool is_paced() const { return test_->is_paced(); }

  // Runs the benchmark for about this long, in as many samples as it returns beside their mean.
  std::pair<Sample, int> run_for(double ns, const Turn& turn = {}, bool counts_threads = false);

 private:
  Catch2Build& build_;
  std::string name_;
  Variables variables_;
  const TestCase* test_ = nullptr;
  int place_ = 0;
  double call_ns_ = 0;
  double least_sample_ns_ = 0;
};

}  // namespace opbench::harness

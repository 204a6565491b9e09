#pragma once

#include "harness/subjects/python/build.h"

namespace opbench::harness {

// An interpreter runs one build in one mode. It is slow to start, so it serves case after case.
class Interpreter {
 public:
  // The place of its libraries can change a call's time by a quarter. So the interpreters that are
  // compared get the same random `layout`, and each pass draws another.
  Interpreter(const UnpackedBuild& build, const std::string& mode, int team, std::uint32_t layout,
              const ProcessOptions& options);

  // The runner times the case that request_for() has described, until release() is called.
  Runner runner(const std::string& request, const std::string& op);
  void release();

 private:
  Outcome take_turn(const std::string& request, const Turn& turn);
  Outcome prepare(const std::string& request, bool is_first);

  const UnpackedBuild& build_;
  Executable executable_;
  Launch::Options launch_;
  std::unique_ptr<LiveProcess> process_;
  std::string op_;
  bool has_untracked_ = false;
  double set_up_ns_ = 0;
};

}  // namespace opbench::harness

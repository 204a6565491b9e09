#pragma once

#include "harness/process/child.h"

namespace opbench::harness {

// A call of this arm is a whole run of a command.
class CommandArm : public CallingArm {
 public:
  // The options give its preparation and its input.
  CommandArm(Executable command, const SubjectOptions& stated, Variables variables = {});

  void prepare(std::uint64_t placement) override;
  Sample calibrate(const Turn& turn) override;
  Sample sample(const Turn& turn) override { return run(turn); }
  Sample run(const Turn& turn) override;

  // Runs it once, and returns the most bytes that any of its processes had resident.
  double resident_bytes();

 private:
  std::unique_ptr<Child> start(const Executable& executable) const;

  Executable command_;
  std::string preparation_;
  std::string input_;
  Variables variables_;
  double call_ns_ = 0;
};

}  // namespace opbench::harness

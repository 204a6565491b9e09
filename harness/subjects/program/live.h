#pragma once

#include "harness/subjects/program/launch.h"
#include "harness/subjects/program/turns.h"
#include "harness/system/cpus.h"

// A live process stays alive between its turns, and speaks the protocol of docs/protocol.md.
// Everything here throws ProgramFault if it does not.
namespace opbench::harness {

// Returns false if the process ends without a word.
bool is_greeted_by(Launch& launch);
Values ask_for_names(Launch& launch);

class LiveProcess {
 public:
  LiveProcess(const Executable& executable, int default_team)
      : executable_(executable), default_team_(default_team) {}

  // The runner times the case that has this place in the list, until release() is called.
  Runner runner(std::size_t index);
  void release();

 private:
  Outcome take_turn(std::size_t index, const Turn& turn);
  Outcome probe(std::size_t index, const Turn& turn);
  Outcome run(double slice_ns);

  const Executable& executable_;
  int default_team_;
  std::optional<Launch> launch_;
  std::optional<Pin> pin_;
  bool is_prepared_ = false;
  bool is_spoilt_ = false;  // This case has left something behind that would disturb the next.
  bool has_threads_ = false;
  double start_ns_ = 0;
  double call_ns_ = 0;
};

}  // namespace opbench::harness

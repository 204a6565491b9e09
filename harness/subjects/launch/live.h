#pragma once

#include "harness/subjects/launch/launch.h"
#include "harness/subjects/launch/turns.h"
#include "harness/system/cpus.h"

// A live process stays alive between its turns, and speaks the protocol of
// docs/reference/protocol.md. Everything here throws ProgramFault if it does not.
namespace opbench::harness {

// A message is a word, and the rest of its line.
struct Message {
  std::string word;
  std::string rest;
};

Message divide(const std::string& line);

// The last message of an answer is "ok", "skip" or "error".
using Answer = std::vector<Message>;

// Returns false if the process ends without a word.
bool is_greeted_by(Launch& launch);
Answer converse(Launch& launch, const std::string& request);

// Returns the rest of each line that starts with this word.
Values all_of(const Answer& answer, const std::string& word);
// A reason is followed by the lines of its detail.
Outcome outcome_from(const Answer& answer);

class LiveProcess {
 public:
  LiveProcess(const Executable& executable, Launch::Options options);

  Answer prepare(const std::string& which);
  // Times the prepared case until it is known how many calls fill a slice.
  Outcome calibrate(double slice_ns);
  Outcome take_turn(const Turn& turn, double slice_ns);
  void release();

  // An idle team spins, and would take the cores from another process's turn. So a process that has
  // one is stopped until its next request.
  void rest();

  Launch launch;
  bool has_threads = false;

 private:
  Answer ask(const std::string& request);
  Outcome run(double slice_ns);

  bool places_threads_;  // An interpreter knows which of its threads work, and spreads those.
  std::optional<Pin> pin_;
  bool is_stopped_ = false;
  double call_ns_ = 0;
};

}  // namespace opbench::harness

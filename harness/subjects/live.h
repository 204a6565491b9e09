#pragma once

#include "harness/process/child.h"

// A live process stays alive between its turns, and speaks the protocol of
// docs/reference/protocol.md. Everything here throws Failure if it does not.
namespace opbench::harness {

// A message is a word, and the rest of its line.
struct Message {
  std::string word;
  std::string rest;
};

Message divide(const std::string& line);

using Answer = std::vector<Message>;

Child::Options with_protocol(Child::Options options);
// Returns false if the process ends without a word.
bool is_greeted_by(Child& child);
// Starts a process, and returns once it has greeted.
std::unique_ptr<Child> start_live(const Executable& executable, const Child::Options& options);

// An answer that ends with "skip" or "error" is thrown, with the lines of its detail.
Answer converse(Child& child, const std::string& request);

// Returns the rest of each line that starts with this word.
Values all_of(const Answer& answer, const std::string& word);

// This keeps a live process from one case to the next, if that is slow to start.
struct LiveProcess {
  std::unique_ptr<Child> child;
  double start_ns = 0;
  results::Redirections redirections;

  // A process keeps the redirections that it began with, so it ends if a case has others.
  void redirect(const results::Redirections& wanted) {
    if (std::exchange(redirections, wanted) != wanted) child.reset();
  }
};

class LiveArm : public CallingArm {
 public:
  void prepare(std::uint64_t placement) override;
  Sample sample(const Turn& turn) override;
  Sample run(const Turn& turn) override;
  void release() override;

 protected:
  // A turn of the sharp look lasts `turn_ns`, or longer with a team that must first wake.
  LiveArm(LiveProcess& process, double turn_ns) : process_(process), turn_ns_(turn_ns) {}

  virtual std::unique_ptr<Child> start(std::uint64_t placement) = 0;
  // Sets the case up, and calls it.
  virtual void set_up() = 0;
  // Returns the request that makes calls in a row, and leaves nothing out.
  virtual std::string whole_request() const { return "run"; }

  Child& child() const { return *process_.child; }
  Answer ask(const std::string& request, int cpu = kAnyCpu);

  // Makes some calls, and sees how many threads work on them.
  void count_threads();

  bool spoils_process_ = false;  // The case has left something behind that would disturb the next.

 private:
  void start_and_set_up(std::uint64_t placement);
  Sample time(const std::string& request, std::int64_t calls, int cpu);

  LiveProcess& process_;
  double turn_ns_;
  double set_up_ns_ = 0;
  double call_ns_ = 0;
  bool is_prepared_ = false;
};

}  // namespace opbench::harness

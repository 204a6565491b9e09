#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace opbench::harness {

// This owns an open file descriptor. A negative one makes it throw std::system_error, with errno.
class Descriptor {
 public:
  explicit Descriptor(int descriptor);
  Descriptor(Descriptor&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  int get() const { return descriptor_; }

 private:
  int descriptor_;
};

// Throws std::system_error, which names the file.
Descriptor open_to_read(const std::string& file);

std::pair<Descriptor, Descriptor> socket_pair();

using Variables = std::map<std::string, std::string>;

// Puts an item first in a variable's list, which is ours unless it is set already.
void prepend(Variables& variables, const std::string& name, const std::string& item);

// This starts a program without a shell. The destructor kills the program if it still runs.
class Subprocess {
 public:
  struct Options {
    std::map<int, int> descriptors = {};              // It maps the child's numbers to ours.
    std::vector<std::string> without_variables = {};  // The child does not inherit these.
    std::string folder = {};  // The child works here, or by default where we do.
    // If this is set, the child leads a process group. Ctrl-C misses the group, which ends with it.
    bool own_group = false;
    Variables variables = {};  // These are added, or replace ours.
    std::string file = {};  // This file runs, if it is not the one that the first argument names.
    bool dies_with_us = false;  // So do all its descendants, at the latest.
    bool dumps_core = true;
    bool has_fixed_addresses = false;  // Some containers forbid this, and then they stay random.
    int watcher = -1;                  // If this is given, submit_to_watcher() gets it.
  };

  // The program is searched for in PATH. Throws std::system_error if it cannot start.
  Subprocess(const std::vector<std::string>& arguments, const Options& options);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  ~Subprocess();

  pid_t id() const { return id_; }
  std::chrono::steady_clock::time_point started() const { return started_; }

  // Waits for the program to end, and returns the status from waitpid().
  int wait();
  // Does the same, but returns nothing if the time runs out first.
  std::optional<int> wait_for(std::chrono::milliseconds time);
  // Kills the program and its descendants, and waits. It must have own_group and dies_with_us.
  int kill_all();

 private:
  pid_t id_ = 0;
  std::chrono::steady_clock::time_point started_;
  bool own_group_;
  rlim_t family_;
  std::optional<int> status_;
};

// Returns text like "exited with status 1" or "died of SIGSEGV (Segmentation fault)".
std::string describe_status(int status);

struct Output {
  int status = 0;    // It comes from waitpid().
  std::string text;  // Its last newline is removed.
};

// Runs a program to its end, whatever Ctrl-C does meanwhile. Throws if it cannot start.
Output capture(const std::vector<std::string>& arguments, bool with_errors);

// Returns a program's standard output, or nothing if the program does not start or fails.
std::optional<std::string> output_of(const std::vector<std::string>& arguments);

}  // namespace opbench::harness

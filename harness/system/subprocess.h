#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace opbench::harness {

// An open file descriptor. Throws std::system_error, with errno, if given a negative one.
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

std::pair<Descriptor, Descriptor> socket_pair();

// A program started without a shell. It is killed if it is still running when this is destroyed.
class Subprocess {
 public:
  struct Options {
    std::map<int, int> descriptors = {};  // The child's number for each of ours.
    std::string without_variables = {};   // Environment variables that start so are not passed on.
    std::string folder = {};              // Its working directory, if not ours.
    // It leads a process group, which Ctrl-C does not reach and which ends with it.
    bool own_group = false;
  };

  // The program is searched for in PATH. Throws std::system_error if it cannot start.
  Subprocess(const std::vector<std::string>& arguments, const Options& options);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  ~Subprocess();

  // The status, as from waitpid().
  int wait();
  // The same, if it comes within the time.
  std::optional<int> wait_for(std::chrono::milliseconds time);

 private:
  pid_t id_ = 0;
  bool own_group_;
  std::optional<int> status_;
};

// "exited with status 1", "died of SIGSEGV (Segmentation fault)"
std::string describe_status(int status);

struct Output {
  int status = 0;    // As from waitpid().
  std::string text;  // Without its last newline.
};

// Runs a program to its end, whatever Ctrl-C does meanwhile. Throws if it cannot start.
Output capture(const std::vector<std::string>& arguments, bool with_errors);

// Its standard output, if it starts and succeeds.
std::optional<std::string> output_of(const std::vector<std::string>& arguments);

}  // namespace opbench::harness

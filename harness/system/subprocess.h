#pragma once

#include <sys/types.h>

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
  };

  // The program is searched for in PATH. Throws std::system_error if it cannot start.
  Subprocess(const std::vector<std::string>& arguments, const Options& options);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  ~Subprocess();

  // The status, as from waitpid().
  int wait();

 private:
  pid_t id_ = 0;
  std::optional<int> status_;
};

// "exited with status 1", "died of SIGSEGV (Segmentation fault)"
std::string describe_status(int status);

// A program's standard output without its last newline, if it starts and succeeds.
std::optional<std::string> output_of(const std::vector<std::string>& arguments);

}  // namespace opbench::harness

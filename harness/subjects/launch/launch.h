#pragma once

#include "harness/subjects/loader/loader.h"
#include "harness/subjects/subject.h"

namespace opbench::harness {

// This is thrown when a program has crashed, hung or answered nonsense.
class ProgramFault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// This says how one build of a program is started.
struct Executable {
  BuildFile file;
  std::string called;  // This is argv[0]. A copy is called as the original, to find its data.
  Values arguments = {};
  Values folders = {};  // dlopen() looks in these first, since a copy's $ORIGIN is elsewhere.
  ProcessOptions options = {};
  bool is_static = false;
  bool is_interpreter = false;  // It may be a wrapper, which replaces itself with the real one.
};

// Starting is not a step of a case, so a short --timeout must not cut it off.
inline constexpr double kStartSeconds = 10;

// A launch is one process of a program. The destructor kills all that is left of it.
class Launch {
 public:
  struct Options {
    Values flags = {};  // They follow the user's arguments.
    unsigned heap_offset = 0;
    int openmp_threads = 0;  // 0 leaves OMP_NUM_THREADS as it is.
    bool offers_protocol = false;
    bool keeps_output = false;
    bool is_traced = false;
    std::map<std::string, std::string> variables = {};
    // If this is given, the libraries lie so many bytes from their fixed place, and not at random.
    std::size_t library_gap = 0;
    double start_seconds = 0;  // Until note_started(), the timeout is at least this.
  };

  Launch(const Executable& executable, const Options& options);
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch();

  pid_t id() const { return process_.id(); }

  void note_started() { start_seconds_ = 0; }

  void send_line(const std::string& line) const;
  // Returns nothing once the process has ended. Throws ProgramFault on a timeout, or Interrupted.
  std::optional<std::string> receive_line();
  // Waits in the same way for the process to end, and returns the status from waitpid().
  int finish();

  // Waits a short while for the process to start its threads, and spreads them over the CPUs.
  void spread_new_threads() const;

  // Returns how it ended, with the last line of its standard error.
  std::string describe_end();
  std::string output() const { return output_.text(); }
  std::string errors() const { return errors_.text(); }

  // Returns whether any thread but the first has ever run.
  bool has_had_threads() const;

  // Returns the shared libraries that it loaded. Throws ProgramFault if they are not its own.
  std::vector<Dependency> loaded() const;
  // Returns the path of one that is neither its own nor the system's, or else empty text.
  std::string unarchived() const;

 private:
  Launch(const Executable& executable, const Options& options,
         std::pair<Descriptor, Descriptor> sockets);

  bool has_ended() const;
  void note_wait(double& waited_seconds, double seconds) const;

  const Executable& executable_;
  Loader loader_;
  MemoryFile output_{"opbench-output"};
  MemoryFile errors_{"opbench-errors"};
  Descriptor socket_;
  Subprocess process_;
  double start_seconds_;
  std::string received_;
  std::optional<bool> had_threads_;  // It is set once the process is gone.
};

}  // namespace opbench::harness

#pragma once

#include <functional>

#include "harness/pairing/arm.h"
#include "harness/probe/probe.h"
#include "harness/process/cpus.h"
#include "harness/process/loader.h"
#include "harness/process/variables.h"
#include "harness/process/watcher.h"
#include "harness/regions/tracer.h"

namespace opbench::harness {

struct ProcessOptions {
  std::string program = "/proc/self/exe";  // This path stays the same build after a rebuild.
  double timeout_seconds = 60;             // No step of a case may take longer.
  bool has_gpu = false;                    // A GPU was found, so a case that cannot start it fails.
  // It is called before each job, and often while one takes long.
  std::function<void()> heartbeat = [] {};
  Probe* probe = nullptr;          // If there is one, the process runs under it.
  RegionTracer* tracer = nullptr;  // If there is one, it sees and forces the parallel regions.
  bool dumps_core = true;
  Watcher* watcher = nullptr;  // If there is one, it sees the files that the process uses.
  std::string directory = {};  // The process starts in this absolute path, or else where we are.
};

// A build that has a redirection of this path starts in its target instead.
inline constexpr const char* kWorkingDirectory = ".";

// This says how one build of a program is started.
struct Executable {
  BuildFile file;
  std::string called;  // This is argv[0]. A copy is called as the original, to find its data.
  Values arguments = {};
  Values folders = {};  // dlopen() looks in these first, since a copy's $ORIGIN is elsewhere.
  ProcessOptions options = {};
  Values without_variables = {};
  std::map<std::string, std::string> variables = {};
  bool is_static = false;
  bool may_be_wrapper = false;  // It may replace itself with the real program.
};

// Starting is not a step of a case, so a short --timeout must not cut it off.
inline constexpr double kStartSeconds = 10;

// A child is one process that runs measured code. Whatever waits for it throws Failure on a
// timeout, or Interrupted. The destructor kills all that is left of it and of its descendants.
class Child {
 public:
  enum class Output { kErrors, kBoth, kPassedOn };  // It says which streams are kept, if any.

  struct Options {
    Values flags = {};  // They follow the user's arguments.
    Variables variables = {};
    Placement placement = {};
    Output output = Output::kErrors;
    double start_seconds = 0;  // Until note_started(), the timeout is at least this.
    bool is_audited = true;    // If not, nothing chooses or sees the libraries that it loads.
    std::map<int, int> descriptors = {};
    std::string farewell = {};  // This line gives it a second to clean up before it is killed.
  };

  Child(Executable executable, const Options& options);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  pid_t id() const { return process_.id(); }
  int socket() const { return socket_.get(); }

  void note_started();

  // Waits until the socket can be read, and returns false if the process ends first. The timeout
  // starts again whenever `has_progressed`.
  bool await(const std::function<bool()>& has_progressed = {});
  // Lets it run for this long, and returns whether it is done with its socket by then.
  bool ends_within(double ns);

  void send_line(const std::string& line) const;
  // Returns nothing once the process has ended.
  std::optional<std::string> receive_line();
  // Waits for the process to end, and returns the status from waitpid().
  int finish();
  // Waits for the process to end, and returns the nanoseconds since it was started.
  double await_end();

  // An idle team spins, and would take the cores from another process's turn. So a process that has
  // one is stopped between its turns.
  void stop();
  // Lets it go on. Its first thread stays on `cpu`, unless that is kAnyCpu.
  void resume(int cpu = kAnyCpu);
  // Waits a short while for the process to start its threads, and spreads them over the CPUs.
  void spread_new_threads() const;

  // Counts the threads that work until it writes to its socket, or ends.
  int count_threads();

  // Returns how it ended, with the last line of its standard error.
  std::string describe_end();
  // Only the end of each stream is kept.
  std::string output() const { return output_.text(kKeptOutputBytes); }
  std::string errors() const { return errors_.text(kKeptErrorBytes); }

  // Returns those of its first thread so far.
  ThreadTimes times() const { return ending_ ? ending_->times : times_of(id()); }
  // Returns whether any thread but the first has ever run.
  bool has_had_threads() const;

  // Throws Failure unless the shared libraries that it has loaded are its build's own.
  void check_own_libraries() const;
  // Checks them, and returns them all.
  std::vector<Dependency> loaded() const;

 private:
  static constexpr std::size_t kKeptOutputBytes = 32 << 20;
  static constexpr std::size_t kKeptErrorBytes = 1 << 20;

  struct Ending {
    ThreadTimes times;
    bool had_threads = false;
  };

  Child(Executable executable, const Options& options, std::pair<Descriptor, Descriptor> sockets);

  bool has_ended() const;
  void note_wait(double seconds);
  void drop_old_output() const;

  Executable executable_;
  Loader loader_;
  MemoryFile output_{"opbench-output"};
  MemoryFile errors_{"opbench-errors"};
  std::unique_ptr<Watcher::Listener> listener_;
  Descriptor socket_;
  Subprocess process_;
  double start_seconds_;
  double waited_seconds_ = 0;
  std::string farewell_;
  std::string received_;
  bool is_stopped_ = false;
  int cpu_ = kAnyCpu;
  std::optional<Pin> pin_;
  std::optional<Ending> ending_;
};

}  // namespace opbench::harness

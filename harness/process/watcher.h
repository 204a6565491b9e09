#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "harness/process/subprocess.h"

namespace opbench::harness {

struct FileUse {
  bool is_read = false;
  bool is_written = false;
  bool is_run = false;
  bool is_inherited = false;  // A process read or ran it as it was before that process began.
  bool is_refused = false;
  bool is_late = false;  // A process that serves several cases first used it after its start.

  void add(const FileUse& other);
};

// The keys are absolute paths without a link in their folders. The files need not exist.
using FileUses = std::map<std::string, FileUse>;

// A watcher sees every file that some processes and their descendants open or run. The kernel holds
// each such call until the watcher has seen it, so a watched process is never timed.
class Watcher {
 public:
  // This follows one process, and must outlive it.
  class Listener {
   public:
    explicit Listener(Watcher& watcher);
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    ~Listener();

    int socket() const { return sockets_.second.get(); }
    void note_started();

   private:
    friend Watcher;

    void listen();
    // Returns false if the call must fail.
    bool note(const std::string& path, FileUse use, bool is_descendant);

    Watcher& watcher_;
    std::pair<Descriptor, Descriptor> sockets_ = socket_pair();
    FileUses usage_;
    bool has_started_ = false;
    std::thread thread_;
  };

  // Leaves out a file or package that is part of the build, unless a descendant uses it.
  void leave_out(const std::string& path);

  // From now on, a call that would change one of these files fails.
  void protect(std::set<std::string> paths);

  // Adds what a process has used that has ended.
  void add(const FileUses& usage);

  // Returns what the living processes have ever used, and those that ended since the last call.
  FileUses take();

  // Returns whether the system has kept it from following a process.
  bool is_forbidden();

 private:
  std::mutex mutex_;
  std::set<const Listener*> listeners_;
  std::set<std::string> left_out_;
  std::set<std::string> protected_;
  FileUses ended_;
  bool is_forbidden_ = false;
};

// A process calls this with a listener's socket, between vfork() and exec().
void submit_to_watcher(int socket);

// Returns the path by which a watcher knows a file.
std::string watched_path(const std::string& path);

// Python reads the bytecode of a module in place of its source. Any other file is its own source.
std::string source_of(const std::filesystem::path& path);

}  // namespace opbench::harness

#pragma once

#include "harness/inputs/sorter.h"

namespace opbench::harness {

// A watch runs the cases of one build briefly and untimed, to see which files they use.
class Watch {
 public:
  // It calls `free_gpu` before it starts a GPU, which may admit only one process at a time.
  Watch(const Subject& subject, BuildFile file, ProcessOptions options, Sorter& sorter,
        std::function<void()> free_gpu);

  Sighting of(const Case& c, const results::Redirections& redirections);

  // Keeps the build from changing these files.
  void protect(const results::Inputs& inputs);

  bool is_forbidden() { return watcher_.is_forbidden(); }

 private:
  Outcome run(const JobCase& item);
  void end_process();

  const Subject& subject_;
  BuildFile file_;
  ProcessOptions options_;
  Sorter& sorter_;
  std::function<void()> free_gpu_;
  Watcher watcher_;
  std::unique_ptr<Process> process_;
  results::Redirections redirections_;  // The process has these.
  std::set<std::string> tried_;  // A second process has had the chance to read these outputs.
  std::map<std::pair<std::string, results::Redirections>, Sighting> by_kernel_;
};

}  // namespace opbench::harness

#pragma once

#include <sys/types.h>

#include <map>

namespace opbench::harness {

// A census counts the threads that work in a process from now on. One that spins counts too.
class Census {
 public:
  explicit Census(pid_t process);

  // Notes what the threads have done so far. Those that end between two looks count as one in all.
  void look();

  int threads() const;

 private:
  double cpu_ns_of(pid_t thread) const;

  pid_t process_;
  std::map<pid_t, double> before_;
  std::map<pid_t, double> spent_;
  double total_before_ns_ = 0;
  double total_ns_ = 0;
  std::size_t most_at_once_ = 1;
};

}  // namespace opbench::harness

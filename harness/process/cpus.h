#pragma once

#include <sched.h>
#include <unistd.h>

#include <filesystem>
#include <string>
#include <vector>

namespace opbench::harness {

// While this object lives, a thread and the children that it starts run on one CPU only.
class Pin {
 public:
  // The thread is a process's first, or 0 for the caller.
  Pin(pid_t thread, int cpu);
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;
  ~Pin();

 private:
  pid_t thread_;
  cpu_set_t former_{};
};

struct ThreadTimes {
  double ran_ns = 0;
  double waited_ns = 0;  // It was ready to run, but had no core.

  double ready_ns() const { return ran_ns + waited_ns; }
};

ThreadTimes times_of(pid_t thread);
std::vector<pid_t> threads_of(pid_t process);

// These return 0 for one that is gone. The thread must be one of ours.
double process_cpu_ns(pid_t process);
double thread_cpu_ns(pid_t thread);

inline constexpr const char* kCpuFolder = "/sys/devices/system/cpu";

// Returns the CPUs in the order in which a team should fill them: first `home`, then the other
// cores of its socket, then those of other sockets, and only then the second threads of cores.
std::vector<int> in_order_of_use(std::vector<int> cpus, int home,
                                 const std::filesystem::path& root = kCpuFolder);

// Leaves out the further hardware threads of each core.
std::vector<int> separate_cores(std::vector<int> cpus,
                                const std::filesystem::path& root = kCpuFolder);

// Returns a CPU for each of this many jobs, as far as we may use any. 0 asks for one on each core.
std::vector<int> cpus_for_jobs(int jobs);

// Waits a short while for our other threads to end, or to fall asleep.
void await_other_threads();

// Moves each thread to a CPU of its own, as far as there are any, and leaves it free to move again.
// A scheduler may keep a new thread on its parent's CPU for longer than a short process lives.
void spread_threads(const std::vector<pid_t>& threads);

// Returns the threads that an OpenMP team has by default.
int default_team();

// Returns whether a team of this size would wait for cores just now. It takes some milliseconds.
bool is_too_busy_for(int team);
// Returns why the timings of a team cannot be trusted, or empty text if they can.
std::string distrust_of(int team, int usable_cpus, bool was_busy, bool ran_in_turns = false);

}  // namespace opbench::harness

#pragma once

#include <sched.h>

#include <random>
#include <stdexcept>
#include <string>
#include <thread>

#include "harness/pairing/clock.h"

namespace opbench::gate {

// For as long as it lives, this makes the machine "quiet", "busy" or "half busy", or confines the
// process to "one CPU".
class Machine {
 public:
  explicit Machine(const std::string& name) {
    sched_getaffinity(0, sizeof cpus_, &cpus_);
    if (name == "busy" || name == "half busy") {
      neighbour_ = std::jthread(be_a_neighbour, name == "half busy");
    } else if (name == "one CPU") {
      cpu_set_t one{};
      CPU_SET(static_cast<std::size_t>(sched_getcpu()), &one);
      sched_setaffinity(0, sizeof one, &one);
    } else if (name != "quiet") {
      throw std::invalid_argument("there is no machine called " + name);
    }
  }
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine() { sched_setaffinity(0, sizeof cpus_, &cpus_); }

 private:
  // It spins for a second on average, and if it rests, it rests as long.
  static void be_a_neighbour(const std::stop_token& stop, bool rests) {
    std::mt19937_64 random(std::random_device{}());
    std::uniform_real_distribution<double> seconds(0, 2);
    while (!stop.stop_requested()) {
      harness::keep_busy(1e9 * seconds(random));
      if (rests) std::this_thread::sleep_for(std::chrono::duration<double>(seconds(random)));
    }
  }

  cpu_set_t cpus_{};
  std::jthread neighbour_;
};

}  // namespace opbench::gate

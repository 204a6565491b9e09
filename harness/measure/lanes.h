#pragma once

#include <set>

#include "harness/subjects/subject.h"

namespace boost::asio {
class thread_pool;
}  // namespace boost::asio

namespace opbench::harness {

// Lanes measure small, serial cases side by side. Each lane has a core and a process of its own.
class Lanes {
 public:
  // With fewer than two CPUs, no case is taken.
  Lanes(const Subject& subject, ProcessOptions options, std::vector<int> cpus,
        const std::vector<GroupRecord>& groups);
  ~Lanes();

  std::size_t size() const { return small_.empty() ? 0 : cpus_.size(); }
  bool takes(const GroupRecord& group, const JobCase& item) const;

  // Returns the outcome of each job, which has one case. If a case turns out to use threads, it has
  // disturbed the others. Nothing is then returned, and its kernel is not taken again.
  std::vector<Outcome> measure(const std::vector<Job>& jobs);

  // The next jobs get fresh processes.
  void renew() { processes_.clear(); }

 private:
  const Subject& subject_;
  ProcessOptions options_;
  std::vector<int> cpus_;
  std::set<std::string> small_;
  std::set<std::string> threaded_;
  // A process dies with the thread that started it, so the threads outlive the processes.
  std::unique_ptr<boost::asio::thread_pool> threads_;
  std::vector<std::unique_ptr<Process>> processes_;
};

// Gives a trial the whole look that was taken in a lane. A neighbour may have slowed that core, so
// the means are scaled by the lane's own samples.
void add_whole_look(results::Trial& trial, results::Trial of_lane);

}  // namespace opbench::harness

#include "harness/process/census.h"

#include <algorithm>
#include <ctime>

#include "harness/process/cpus.h"

namespace opbench::harness {
namespace {

// A thread works if it runs for this share of the busiest one's time.
constexpr double kLeastShare = 0.02;

}  // namespace

Census::Census(pid_t process) : process_(process) {
  for (const pid_t thread : threads_of(process)) before_[thread] = cpu_ns_of(thread);
  total_before_ns_ = process_cpu_ns(process);
}

// Another process's threads have no clock that we may read, and their statistics lag by a tick.
double Census::cpu_ns_of(pid_t thread) const {
  return process_ == getpid() ? thread_cpu_ns(thread) : times_of(thread).ran_ns;
}

// The total is read first, so that a lone thread's own time is never less.
void Census::look() {
  total_ns_ = std::max(total_ns_, process_cpu_ns(process_) - total_before_ns_);
  const std::vector<pid_t> threads = threads_of(process_);
  most_at_once_ = std::max(most_at_once_, threads.size());
  for (const pid_t thread : threads)
    spent_[thread] = std::max(spent_[thread], cpu_ns_of(thread) - before_[thread]);
}

int Census::threads() const {
  double busiest_ns = 0;
  double seen_ns = 0;
  for (const auto& [thread, ns] : spent_) {
    busiest_ns = std::max(busiest_ns, ns);
    seen_ns += ns;
  }
  const double least_ns = kLeastShare * busiest_ns;
  const auto seen =
      std::ranges::count_if(spent_, [&](const auto& one) { return one.second > least_ns; });
  const int ended = total_ns_ - seen_ns > least_ns ? 1 : 0;
  return std::max(static_cast<int>(std::min(static_cast<std::size_t>(seen), most_at_once_)),
                  1 + ended);
}

}  // namespace opbench::harness

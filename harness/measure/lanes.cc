#include "harness/measure/lanes.h"

#include <atomic>
#include <future>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include "results/judge/estimate.h"

namespace opbench::harness {

Lanes::Lanes(const Subject& subject, ProcessOptions options, std::vector<int> cpus,
             const std::vector<GroupRecord>& groups)
    : subject_(subject), options_(std::move(options)), cpus_(std::move(cpus)) {
  if (cpus_.size() < 2 || groups.size() < 2) return;
  std::vector<Case> cases;
  for (const GroupRecord& group : groups) {
    for (const results::CaseRecord& c : group.cases) cases.push_back(c.id);
  }
  small_ = subject.find_small(cases);
}

Lanes::~Lanes() = default;

// Two kernels might write the same file.
bool Lanes::takes(const GroupRecord& group, const JobCase& item) const {
  const auto& files = group.cases[0].files;
  return small_.contains(item.id.name) && !threaded_.contains(kernel_name(item.id.params)) &&
         !item.runs_plainly && files && files->outputs.empty();
}

std::vector<Outcome> Lanes::measure(const std::vector<Job>& jobs) {
  if (!threads_) threads_ = std::make_unique<boost::asio::thread_pool>(cpus_.size());
  const std::size_t count = std::min(cpus_.size(), jobs.size());
  // The heartbeat stores verdicts, which only this thread may do.
  ProcessOptions options = options_;
  options.heartbeat = [] {};
  while (processes_.size() < count)
    processes_.push_back(subject_.open(subject_.artifact.file, options));
  std::vector<Outcome> outcomes(jobs.size());
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> ends;
  for (std::size_t lane = 0; lane < count; ++lane) {
    std::packaged_task<void()> work([&, lane] {
      for (std::size_t i = next++; i < jobs.size(); i = next++) {
        Job job = jobs[i];
        job.effort.cpu = cpus_[lane];
        outcomes[i] = processes_[lane]->measure(job).at(0);
      }
    });
    ends.push_back(work.get_future());
    boost::asio::post(*threads_, std::move(work));
  }
  try {
    for (const std::future<void>& end : ends) {
      while (end.wait_for(std::chrono::seconds(1)) == std::future_status::timeout)
        options_.heartbeat();
    }
  } catch (...) {
    // The lanes still use what is on this stack.
    next = jobs.size();
    for (const std::future<void>& end : ends) end.wait();
    throw;
  }
  for (std::future<void>& end : ends) end.get();

  const std::size_t known = threaded_.size();
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const results::Trial& trial = outcomes[i].trial;
    if (std::max(trial.candidate.threads, trial.baseline.threads) > 1)
      threaded_.insert(kernel_name(jobs[i].cases[0].id.params));
  }
  if (threaded_.size() == known) return outcomes;
  renew();
  return {};
}

void add_whole_look(results::Trial& trial, results::Trial of_lane) {
  const double scale =
      results::median(trial.candidate.values) / results::median(of_lane.candidate.values);
  if (trial.baseline.values.empty()) of_lane.baseline.mean.reset();
  for (std::optional<double>* mean : {&of_lane.candidate.mean, &of_lane.baseline.mean}) {
    if (*mean) **mean *= scale;
  }
  trial.take_whole_look(of_lane);
}

}  // namespace opbench::harness

#include "harness/process/cpus.h"

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <thread>

#include <fmt/format.h>

#include "harness/names.h"
#include "harness/pairing/clock.h"
#include "opbench/ops/quota.h"
#include "results/trial.h"

namespace opbench::harness {
namespace {

// This spans several of the scheduler's slices, so a thread that shares its CPU must wait.
constexpr double kTrialNs = 12e6;
constexpr double kMostWaitedShare = 0.2;
// Each job has processes and copies of its own, and further ones would save little time.
constexpr int kMostJobsByDefault = 16;

std::vector<int> cpus_of(pid_t thread) {
  cpu_set_t allowed{};
  sched_getaffinity(thread, sizeof allowed, &allowed);
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(static_cast<std::size_t>(cpu), &allowed)) cpus.push_back(cpu);
  }
  return cpus;
}

double read_clock(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
}

// Returns the fields of a thread's status that follow its name, from its state on.
Values status_of(pid_t thread) {
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", thread)), line);
  return split(trim(line.substr(line.rfind(')') + 1)), " ");
}

// A list of siblings begins with the first of them, which stands for their core.
int read_topology(const std::filesystem::path& root, int cpu, const char* name) {
  int number = 0;
  return std::ifstream(root / fmt::format("cpu{}/topology/{}", cpu, name)) >> number ? number : cpu;
}

bool is_free(int cpu) {
  const Pin pin(0, cpu);
  const double before = times_of(gettid()).waited_ns;
  keep_busy(kTrialNs);
  return times_of(gettid()).waited_ns - before < kMostWaitedShare * kTrialNs;
}

}  // namespace

Pin::Pin(pid_t thread, int cpu) : thread_(thread) {
  sched_getaffinity(thread, sizeof former_, &former_);
  cpu_set_t only{};
  CPU_SET(static_cast<std::size_t>(cpu), &only);
  sched_setaffinity(thread, sizeof only, &only);
}

Pin::~Pin() { sched_setaffinity(thread_, sizeof former_, &former_); }

ThreadTimes times_of(pid_t thread) {
  ThreadTimes times;
  std::ifstream(fmt::format("/proc/{}/schedstat", thread)) >> times.ran_ns >> times.waited_ns;
  return times;
}

std::vector<pid_t> threads_of(pid_t process) {
  std::vector<pid_t> threads;
  std::error_code gone;
  for (std::filesystem::directory_iterator task(fmt::format("/proc/{}/task", process), gone);
       task != end(task); task.increment(gone))
    threads.push_back(std::stoi(task->path().filename()));
  return threads;
}

double process_cpu_ns(pid_t process) {
  clockid_t clock = 0;
  return clock_getcpuclockid(process, &clock) == 0 ? read_clock(clock) : 0;
}

// This is how Linux numbers the CPU clock of a thread.
double thread_cpu_ns(pid_t thread) { return read_clock(~thread * 8 + 6); }

std::vector<int> in_order_of_use(std::vector<int> cpus, int home,
                                 const std::filesystem::path& root) {
  const auto read = [&](int cpu, const char* name) { return read_topology(root, cpu, name); };
  std::ranges::rotate(cpus, std::ranges::find(cpus, home));
  const int socket = read(home, "physical_package_id");
  std::map<int, int> taken;
  std::map<int, std::pair<int, bool>> ranks;
  for (const int cpu : cpus)
    ranks[cpu] = {taken[read(cpu, "thread_siblings_list")]++,
                  read(cpu, "physical_package_id") != socket};
  std::ranges::stable_sort(cpus, {}, [&](int cpu) { return ranks[cpu]; });
  return cpus;
}

std::vector<int> separate_cores(std::vector<int> cpus, const std::filesystem::path& root) {
  std::set<int> cores;
  std::erase_if(cpus, [&](int cpu) {
    return !cores.insert(read_topology(root, cpu, "thread_siblings_list")).second;
  });
  return cpus;
}

std::vector<int> cpus_for_jobs(int jobs) {
  const std::vector<int> all = cpus_of(0);
  std::vector<int> cpus = jobs == 0 ? separate_cores(all) : in_order_of_use(all, all[0]);
  const int most = std::min(jobs == 0 ? kMostJobsByDefault : jobs, ops::usable_cpus());
  cpus.resize(std::min(cpus.size(), static_cast<std::size_t>(most)));
  return cpus;
}

void await_other_threads() {
  constexpr double kMostNs = 10e6;
  const auto is_running = [](pid_t thread) {
    return thread != gettid() && status_of(thread)[0] == "R";
  };
  const double end = steady_ns() + kMostNs;
  while (std::ranges::any_of(threads_of(getpid()), is_running) && steady_ns() < end) usleep(100);
}

// Only threads that may run wherever we may are moved, since the others were placed on purpose. The
// first is not, or a thread that it starts just then would inherit the pin.
void spread_threads(const std::vector<pid_t>& threads) {
  if (threads.size() < 2) return;
  const std::vector<int> cpus = cpus_of(0);
  // The CPU that the first thread is on is the 37th field after its name.
  const Values status = status_of(threads[0]);
  if (status.size() < 37) return;
  const int home = std::stoi(status[36]);
  thread_local std::map<std::pair<std::vector<int>, int>, std::vector<int>> orders;
  std::vector<int>& order = orders[{cpus, home}];
  if (order.empty()) order = in_order_of_use(cpus, home);
  for (std::size_t i = 1; i < threads.size(); ++i) {
    if (cpus_of(threads[i]) != cpus) continue;
    const Pin pin(threads[i], order[i % order.size()]);
  }
}

int default_team() {
  static const int team = [] {
    const char* given = std::getenv("OMP_NUM_THREADS");
    const int count = parse_number<int>(split(given == nullptr ? "" : given, ",")[0]).value_or(0);
    return count > 0 ? count : ops::usable_cpus();
  }();
  return team;
}

// No more CPUs are tried at once than the team still needs, or the trial would use up a quota.
bool is_too_busy_for(int team) {
  if (team < 2) return false;
  if (team > ops::usable_cpus()) return true;
  std::vector<int> untried = cpus_of(0);
  std::atomic<int> missing = team;
  while (missing > 0 && missing <= std::ssize(untried)) {
    std::vector<std::jthread> threads;
    for (int left = missing; left > 0; --left, untried.pop_back())
      threads.emplace_back([&missing, cpu = untried.back()] { missing -= is_free(cpu) ? 1 : 0; });
  }
  return missing > 0;
}

std::string distrust_of(int team, int usable_cpus, bool was_busy, bool ran_in_turns) {
  if (team > usable_cpus) {
    return fmt::format("{} threads had {} usable CPU{}", team, usable_cpus,
                       usable_cpus == 1 ? "" : "s");
  }
  return was_busy ? results::kBusyMachine : ran_in_turns ? results::kCoresInTurns : "";
}

}  // namespace opbench::harness

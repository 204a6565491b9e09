#include "harness/subjects/program/fresh.h"

#include <sched.h>

#include <numeric>

#include "harness/pairing/window.h"
#include "harness/subjects/program/report.h"
#include "results/judge/steadiness.h"

namespace opbench::harness {
namespace {

constexpr double kRepetitionSeconds = 0.0002;
// A new team needs some milliseconds to spread over the cores.
constexpr double kTeamRepetitionSeconds = 0.004;
// Threads are counted over several ticks of the scheduler.
constexpr double kCensusNs = 20e6;
// A benchmark that is blocked for more than this share of its time is not timed in slices.
constexpr double kMostBlockedShare = 0.03;

}  // namespace

// The user's own time and repetitions hold for the sharp look. The last flag of a name counts.
std::unique_ptr<FreshArm::Started> FreshArm::start(const Turn& turn, double seconds,
                                                   int repetitions, bool is_whole) {
  auto started = std::make_unique<Started>();
  Child::Options options{
      .flags = flags_to_run(benchmark_.name, started->json, seconds, repetitions),
      .placement = {heap_offset_from(turn.placement), 0,
                    turn.cpu == kAnyCpu ? sched_getcpu() : turn.cpu},
      .output = reports_on_output_ ? Child::Output::kBoth : Child::Output::kErrors};
  for (const std::string& word : executable_.arguments) {
    if (!is_whole &&
        (word.starts_with("--benchmark_min_time=") || word.starts_with("--benchmark_repetitions=")))
      options.flags.push_back(word);
  }
  if (reports_on_output_) options.flags.emplace_back("--benchmark_format=json");
  if (openmp_threads_ > 0) options.variables["OMP_NUM_THREADS"] = std::to_string(openmp_threads_);
  started->child.emplace(executable_, options);
  if (threads > 1) started->child->spread_new_threads();
  return started;
}

// A repetition that was off its core was blocked, which counts, or waited for a core. Only the
// whole process's share of each is known, so in doubt it was blocked.
Sample FreshArm::read(Started& started, bool is_whole) {
  Child& child = *started.child;
  const int status = child.finish();
  const ThreadTimes times = child.times();
  const double blocked_ns =
      started.when_sliced ? 0 : std::max(steady_ns() - started.at_ns - times.ready_ns(), 0.0);
  std::vector<results::BenchmarkRow> rows =
      rows_in(reports_on_output_ ? child.output() : started.json.text());
  const bool has_team = child.has_had_threads();
  const bool is_as_reported =
      results::has_setting(benchmark_.name, "manual_time") || (has_team && !started.when_sliced);
  for (results::BenchmarkRow& row : rows) {
    if (is_as_reported || !row.real_time || !row.cpu_time) continue;
    // An aggregate does not say how many iterations it stands for.
    const double iterations = row.aggregate.empty() ? row.iterations : 1;
    row.real_time =
        std::min(*row.real_time, *row.cpu_time + blocked_ns / iterations / unit_ns(row));
  }
  results::Imported imported;
  add_cases(rows, imported);
  std::erase_if(imported.cases, [&](const CaseResult& c) { return c.name != benchmark_.name; });
  const CaseResult* result = benchmark_.namesakes < imported.cases.size()
                                 ? &imported.cases[benchmark_.namesakes]
                                 : nullptr;
  if (result != nullptr && result->verdict == Verdict::kFailed) throw Failure(result->note);
  if (status != 0 && !matched_nothing(child)) throw Failure(child.describe_end());
  if (result == nullptr) fail_without_result(child);
  if (!result->value) throw Failure(result->note, Outcome::Status::kSkipped);

  threads = std::max(threads, result->threads_used);
  if (const results::BenchmarkRow& row = rows[0]; row.real_time > 0 && row.cpu_time)
    cpu_share_ = std::min(*row.cpu_time / *row.real_time, 1.0);
  may_be_pinned =
      !has_team && (cpu_share_ > 0.7 || results::has_setting(benchmark_.name, "manual_time"));
  child.check_own_libraries();
  details = {.bytes = result->bytes, .counters = result->counters};

  // In the sharp look the fastest repetition counts, since noise only adds time.
  const results::Trial trial = result->trials.empty()
                                   ? results::Trial{.candidate = {1, {*result->value}}}
                                   : result->trials[0];
  const std::vector<double>& values = trial.candidate.values;
  call_ns_ = is_whole
                 ? std::reduce(values.begin(), values.end()) / static_cast<double>(values.size())
                 : std::ranges::min(values);
  return {call_ns_, trial.iterations, threads > 1 ? times.waited_ns : 0};
}

// A program with a results file or a file reporter of its own still has its standard output.
void FreshArm::prepare(std::uint64_t placement) {
  const double began = steady_ns();
  const auto started = start({.placement = placement}, kRepetitionSeconds, 1, true);
  if (started->child->finish() == 0 && rows_in(started->json.text()).empty() &&
      !std::exchange(reports_on_output_, true))
    return prepare(placement);
  read(*started, false);
  process_seconds_ = (steady_ns() - began) / 1e9;
  if (!started->child->has_had_threads()) return;
  const auto counted = start({.placement = placement}, seconds_for(kCensusNs), 1, true);
  threads = std::max(threads, counted->child->count_threads());
}

std::int64_t FreshArm::run_briefly(int repetitions) {
  return read(*start({}, 1e-9, repetitions, true), true).calls;
}

// A benchmark may fix its own length, and is then repeated.
std::unique_ptr<FreshArm::Started> FreshArm::start_endless(const Turn& turn) {
  return start(turn, 1e5, 10'000, true);
}

// A process of a quick benchmark lasts a few milliseconds, of which half is its start. A team's
// repetitions scatter more, so it gets more of them.
Sample FreshArm::sample(const Turn& turn) {
  const int fitting =
      static_cast<int>((threads > 1 ? 0.06 : 0.03) / process_seconds_) / turn.stretch;
  const int repetitions = process_seconds_ > 0.5 ? 1 : std::clamp(fitting, 2, threads > 1 ? 6 : 8);
  const double seconds =
      std::max(kRepetitionSeconds * turn.stretch, threads > 1 ? kTeamRepetitionSeconds : 0);
  return read(*start(turn, seconds, repetitions, false), false);
}

// Google Benchmark aims at 1.4 times the time that it is given, on the benchmark's own clock. It
// stops a benchmark that mostly waits at five times that.
double FreshArm::seconds_for(double ns) const {
  const bool is_by_cpu = results::uses_cpu_time(benchmark_.name);
  return ns / 1e9 / 1.25 * (is_by_cpu ? std::max(cpu_share_, 0.25) : 1);
}

// A first iteration may fill the time alone, and says nothing of those that follow it.
Sample FreshArm::run_alone(const Turn& turn, double ns) {
  const Sample sample = read(*start(turn, seconds_for(ns), 1, true), true);
  const double longer = std::min(2.5 * sample.ns, results::kPlainRunNs);
  const bool is_cut_short = sample.calls == 1 && sample.ns < results::kPlainRunNs && longer > ns;
  return is_cut_short ? run_alone(turn, longer) : sample;
}

// A repetition cannot be split, so two builds take turns by being stopped. Only CPU time stands
// still meanwhile. It shows the wall time if the only thread never blocks. A benchmark that turns
// out to block, or to start threads, is run again alone.
void FreshArm::advance(Window& window, Turn turn) {
  const bool takes_turns = turn.cpu != kAnyCpu &&
                           !results::has_setting(benchmark_.name, "manual_time") &&
                           !reports_on_output_ && call_ns_ < window.length_ns() / 3;
  if (!takes_turns) return window.close(run_alone(turn, window.length_ns()), *this);
  constexpr double kStartPollNs = 200e3;
  if (!sliced_) {
    // On the real clock, the stops count towards the time that the benchmark is given.
    const double stretch = results::uses_cpu_time(benchmark_.name) ? 1 : 2;
    sliced_ = start(turn, stretch * seconds_for(window.length_ns()), 1, true);
    // The heading of its report comes just before the benchmark, and it is not pinned until then.
    while (sliced_->json.size() == 0 && !sliced_->child->ends_within(kStartPollNs)) {
    }
    sliced_->child->stop();
    sliced_->when_sliced = sliced_->child->times();
  }
  Child& child = *sliced_->child;
  child.resume(turn.cpu);
  const double began = steady_ns();
  const bool has_ended = child.ends_within(window.turn_ns(threads));
  sliced_->granted_ns += steady_ns() - began;
  window.spend(window.turn_ns(threads));
  if (!has_ended) return child.stop();

  const std::unique_ptr<Started> started = std::move(sliced_);
  Sample sample = read(*started, true);
  const ThreadTimes before = started->when_sliced.value();
  const double ready_ns = child.times().ready_ns() - before.ready_ns();
  if (ready_ns < (1 - kMostBlockedShare) * started->granted_ns || threads > 1)
    sample = run_alone(turn, window.length_ns());
  window.close(sample, *this);
}

}  // namespace opbench::harness

#include "harness/subjects/catch2/arm.h"

#include <sched.h>

#include <algorithm>
#include <cmath>

#include "harness/pairing/window.h"
#include "harness/regions/tracer.h"
#include "results/judge/steadiness.h"

namespace opbench::harness {
namespace {

constexpr double kCatch2TurnNs = 1e6;
// A new team needs some milliseconds to spread over the cores.
constexpr double kCatch2TeamTurnNs = 20e6;
// Catch2 takes up to four samples' time to size them, so one long sample would be wasteful.
constexpr double kMostSamples = 4;
constexpr double kCatch2Samples = 100;  // This is its default.

}  // namespace

Values benchmarks_in(const TestCase& test, const std::string& name, const Executable& program) try {
  Values names;
  for (const CaseResult& c : test.run(program, {}).cases) names.push_back(c.name);
  return names;
} catch (const Failure&) {
  return {name};
}

std::pair<const TestCase*, int> Catch2Build::find(const std::string& name) {
  Executable plain = program;
  plain.options.probe = nullptr;
  plain.options.tracer = nullptr;
  listed_.ensure(program.file.redirections, plain.options,
                 [&] { tests_ = list_test_cases(plain); });
  for (const std::string& test : tests_) {
    if (!(name + '/').starts_with(test + '/')) continue;
    auto& [runner, names] = benchmarks_.try_emplace(test, test, Values()).first->second;
    if (!contains(names, name)) names = benchmarks_in(runner, test, plain);
    if (const auto found = std::ranges::find(names, name); found != names.end())
      return {&runner, static_cast<int>(found - names.begin())};
    // A test that stops early says why when it is run.
    if (names == Values{test}) return {&runner, 0};
  }
  throw Failure(listed_.problem().empty() ? "it has no such benchmark" : listed_.problem());
}

std::pair<Sample, int> Catch2Arm::run_for(double ns, const Turn& turn, bool counts_threads) {
  if (test_ == nullptr) std::tie(test_, place_) = build_.find(name_);
  const double most = is_paced() ? kMostSamples : kCatch2Samples;
  const double samples = call_ns_ > 0 ? std::clamp(std::round(ns / call_ns_), 1.0, most) : 1;
  const double sample_ns = std::max(ns / samples, least_sample_ns_);
  const Placement placement{heap_offset_from(turn.placement), 0,
                            turn.cpu == kAnyCpu ? sched_getcpu() : turn.cpu};
  RegionTracer* tracer = build_.program.options.tracer;
  if (tracer != nullptr) tracer->follow_timer(false, -1);
  const TestCase::Result result =
      test_->run(build_.program, {place_,
                                  static_cast<int>(samples),
                                  sample_ns,
                                  {.variables = variables_, .placement = placement},
                                  counts_threads});
  if (tracer != nullptr && !is_paced()) throw Failure("its clock cannot be followed");
  auto found = std::ranges::find(result.cases, name_, &CaseResult::name);
  if (found == result.cases.end())
    found = std::ranges::find_if(result.cases, [](const CaseResult& c) { return !c.value; });
  if (found == result.cases.end()) throw Failure("it has this benchmark in only some of its runs");
  if (!found->value) {
    throw Failure(found->note, found->verdict == Verdict::kSkipped ? Outcome::Status::kSkipped
                                                                   : Outcome::Status::kFailed);
  }
  const double iterations = result.iterations.at(static_cast<std::size_t>(place_));
  call_ns_ = std::max(*found->value, 1e-3);
  // A slow first call makes Catch2 think that one call fills a sample.
  if (is_paced() && iterations == 1 && call_ns_ < std::min(sample_ns / 4, 10e3) &&
      sample_ns < results::kPlainRunNs) {
    least_sample_ns_ = 4 * sample_ns;
    return run_for(ns, turn, counts_threads);
  }
  threads = std::max(threads, result.threads);
  may_be_pinned = !result.had_threads;
  return {{call_ns_, std::llround(iterations * samples), threads > 1 ? result.waited_ns : 0},
          static_cast<int>(samples)};
}

void Catch2Arm::prepare(std::uint64_t placement) {
  run_for(kCatch2TurnNs, {.placement = placement});
  if (!may_be_pinned) run_for(kCatch2TeamTurnNs, {.placement = placement}, true);
}

Sample Catch2Arm::sample(const Turn& turn) {
  return run_for(std::max(kCatch2TurnNs * turn.stretch, threads > 1 ? kCatch2TeamTurnNs : 0), turn)
      .first;
}

// Catch2 chooses the number of calls itself.
Sample Catch2Arm::run(const Turn& turn) { return run_for(2 * kCatch2TurnNs, turn).first; }

void Catch2Arm::advance(Window& window, Turn turn) {
  window.close(run_for(window.length_ns(), turn).first, *this);
}

}  // namespace opbench::harness

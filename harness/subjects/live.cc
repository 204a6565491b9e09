#include "harness/subjects/live.h"

#include <cmath>

#include <fmt/format.h>

#include "harness/pairing/clock.h"
#include "harness/process/census.h"

namespace opbench::harness {
namespace {

constexpr const char* kGreeting = "opbench 1";
constexpr double kTeamTurns = 8;
// One case leaves the heap and much else as no plain run finds them. So each gets a fresh process,
// unless that takes longer than this to start.
constexpr double kQuickStartNs = 250e6;
// A case moves by a fresh process, or else by a new set-up, if that takes less than this.
constexpr double kQuickMoveNs = 10e6;
constexpr double kMessagesNs = 200e3;  // Passing a request and its answer takes at most this.

double number_of(const std::string& text) {
  const std::optional<double> number = parse_number<double>(text);
  if (!number) throw Failure(fmt::format("it answered \"{}\" for a number", text));
  return *number;
}

}  // namespace

Message divide(const std::string& line) {
  const std::size_t space = line.find(' ');
  return {line.substr(0, space), space == std::string::npos ? "" : line.substr(space + 1)};
}

Child::Options with_protocol(Child::Options options) {
  options.variables["OPBENCH_SOCKET"] = std::to_string(kSocketDescriptor);
  return options;
}

bool is_greeted_by(Child& child) {
  const std::optional<std::string> line = child.receive_line();
  if (line && *line != kGreeting) {
    throw Failure(fmt::format("it greeted with \"{:.40}\", and this opbench speaks \"{}\"", *line,
                              kGreeting));
  }
  return line.has_value();
}

std::unique_ptr<Child> start_live(const Executable& executable, const Child::Options& options) {
  auto child = std::make_unique<Child>(executable, with_protocol(options));
  if (!is_greeted_by(*child)) throw Failure(child->describe_end());
  return child;
}

Answer converse(Child& child, const std::string& request) {
  child.send_line(request);
  Answer answer;
  while (answer.empty() || !contains({"ok", "skip", "error"}, answer.back().word)) {
    const std::optional<std::string> line = child.receive_line();
    if (!line) throw Failure(child.describe_end());
    answer.push_back(divide(*line));
  }
  auto [ending, reason] = answer.back();
  if (ending == "ok") return answer;
  for (const std::string& line : all_of(answer, "detail")) reason += '\n' + line;
  throw Failure(reason, ending == "skip" ? Outcome::Status::kSkipped : Outcome::Status::kFailed);
}

Values all_of(const Answer& answer, const std::string& word) {
  Values found;
  for (const Message& message : answer) {
    if (message.word == word) found.push_back(message.rest);
  }
  return found;
}

// Words that this version does not know are passed over, so that the protocol can grow.
Answer LiveArm::ask(const std::string& request, int cpu) try {
  child().resume(cpu);
  Answer answer = converse(child(), request);
  for (const auto& [word, rest] : answer) {
    if (word == "threads") threads = std::max(threads, static_cast<int>(number_of(rest)));
    if (word == "bytes") details.bytes = std::llround(number_of(rest));
    if (word != "counter") continue;
    const auto [value, name] = divide(rest);
    if (std::isfinite(number_of(value))) details.counters[name] = number_of(value);
  }
  if (threads > 1) child().stop();
  return answer;
} catch (const Failure& failure) {
  // A skip is cheap, and must not cost a slow start each time.
  spoils_process_ = spoils_process_ || failure.outcome().status != Outcome::Status::kSkipped;
  throw;
}

Sample LiveArm::time(const std::string& request, std::int64_t calls, int cpu) {
  const Answer answer = ask(fmt::format("{} {}", request, calls), cpu);
  Sample sample{-1, calls};
  for (const std::string& text : all_of(answer, "time")) sample.ns = number_of(text);
  for (const std::string& text : all_of(answer, "waited")) sample.waited_ns = number_of(text);
  if (!(sample.ns >= 0 && sample.ns < 1e15)) throw Failure("it answered without a time");
  call_ns_ = std::max(sample.ns, 1e-3);
  return sample;
}

void LiveArm::start_and_set_up(std::uint64_t placement) {
  double began = steady_ns();
  if (!process_.child) {
    process_.child = start(placement);
    process_.start_ns = steady_ns() - began;
    began = steady_ns();
  }
  set_up();
  set_up_ns_ = steady_ns() - began;
}

void LiveArm::prepare(std::uint64_t placement) {
  is_prepared_ = true;
  start_and_set_up(placement);
  const double ready_before = child().times().ready_ns();
  const double began = steady_ns();
  time("run", 1, kAnyCpu);
  // A call that is mostly blocked may be waiting for other processes.
  const double least_ns = 0.7 * (steady_ns() - began) - kMessagesNs;
  may_be_pinned = threads == 1 && child().times().ready_ns() - ready_before >= least_ns;
}

void LiveArm::count_threads() {
  constexpr double kCensusNs = 20e6;
  child().resume();
  Census census(child().id());
  for (const double end = steady_ns() + kCensusNs; steady_ns() < end; census.look())
    time("run", std::llround(std::clamp(kCensusNs / 4 / call_ns_, 1.0, 1e7)), kAnyCpu);
  threads = std::max(threads, census.threads());
}

Sample LiveArm::sample(const Turn& turn) {
  if (turn.moves && set_up_ns_ < kQuickMoveNs) {
    if (process_.start_ns < kQuickMoveNs) process_.child.reset();
    start_and_set_up(turn.placement);
  }
  const double ns = turn_ns_ * turn.stretch * (threads > 1 ? kTeamTurns : 1);
  const auto calls = [&] { return std::llround(std::clamp(ns / call_ns_, 1.0, 1e7)); };
  // A process that has just been set up does not know yet how long its calls take.
  if (turn.moves && call_ns_ < ns) time("run", 1, turn.cpu);
  return time("run", calls(), turn.cpu);
}

Sample LiveArm::run(const Turn& turn) { return time(whole_request(), turn.calls, turn.cpu); }

void LiveArm::release() {
  if (!std::exchange(is_prepared_, false) || !process_.child) return;
  try {
    if (!spoils_process_ && process_.start_ns > kQuickStartNs) {
      ask("release");
      child().stop();
      return;
    }
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch)
    // The case has its outcome already, and the next one gets a fresh process.
  }
  process_.child.reset();
}

}  // namespace opbench::harness

#include "harness/subjects/program/live.h"

#include <sys/wait.h>

#include <cmath>
#include <csignal>

#include <fmt/format.h>

namespace opbench::harness {
namespace {

constexpr const char* kGreeting = "opbench 1";
constexpr double kLiveSliceNs = 100e3;
// A team that was stopped needs longer to get going.
constexpr double kLiveTeamSliceNs = 1e6;
// A program that takes longer to start keeps its process for a whole trial.
constexpr double kQuickStartNs = 50e6;

// A message is a word, and the rest of its line.
struct Message {
  std::string word;
  std::string rest;
};

Message divide(const std::string& line) {
  const std::size_t space = line.find(' ');
  return {line.substr(0, space), space == std::string::npos ? "" : line.substr(space + 1)};
}

// Returns the lines of the answer. The last is "ok", "skip" or "error".
std::vector<Message> converse(Launch& launch, const std::string& request) {
  launch.send_line(request);
  std::vector<Message> answer;
  while (answer.empty() || !contains({"ok", "skip", "error"}, answer.back().word)) {
    const std::optional<std::string> line = launch.receive_line();
    if (!line) throw ProgramFault(launch.describe_end());
    answer.push_back(divide(*line));
  }
  return answer;
}

double number_of(const std::string& text) {
  const std::optional<double> number = parse_number<double>(text);
  if (!number) throw ProgramFault(fmt::format("it answered \"{}\" for a number", text));
  return *number;
}

// Words that this version does not know are passed over, so that the protocol can grow.
Outcome outcome_from(const std::vector<Message>& answer) {
  const auto& [ending, reason] = answer.back();
  if (ending != "ok")
    return {ending == "skip" ? Outcome::Status::kSkipped : Outcome::Status::kFailed, reason};
  Outcome outcome;
  for (const auto& [word, rest] : answer) {
    if (word == "time") outcome.trial.candidate.values = {number_of(rest)};
    if (word == "threads") outcome.trial.candidate.threads = static_cast<int>(number_of(rest));
    if (word == "bytes") outcome.bytes = std::llround(number_of(rest));
    if (word != "counter") continue;
    const auto [value, name] = divide(rest);
    if (std::isfinite(number_of(value))) outcome.counters[name] = number_of(value);
  }
  return outcome;
}

// An idle team spins, and would take the cores from the other build's turn.
void stop_process(pid_t id) {
  siginfo_t info{};
  kill(id, SIGSTOP);
  waitid(P_PID, static_cast<id_t>(id), &info, WSTOPPED | WEXITED | WNOWAIT);
}

}  // namespace

bool is_greeted_by(Launch& launch) {
  const std::optional<std::string> line = launch.receive_line();
  if (line && *line != kGreeting) {
    throw ProgramFault(fmt::format("it greeted with \"{:.40}\", and this opbench speaks \"{}\"",
                                   *line, kGreeting));
  }
  return line.has_value();
}

Values ask_for_names(Launch& launch) {
  Values names;
  for (const auto& [word, rest] : converse(launch, "list")) {
    if (word == "case") names.push_back(rest);
    if (word == "error") throw ProgramFault(rest);
  }
  return names;
}

Runner LiveProcess::runner(std::size_t index) {
  return [this, index](const Turn& turn) {
    try {
      return take_turn(index, turn);
    } catch (const ProgramFault&) {
      is_spoilt_ = true;
      throw;
    }
  };
}

Outcome LiveProcess::take_turn(std::size_t index, const Turn& turn) {
  if (turn.wants_new_process && start_ns_ < kQuickStartNs) {
    pin_.reset();
    launch_.reset();
    Outcome outcome = probe(index, turn);
    // It has inherited our pin, so it may think that the machine has one CPU.
    is_spoilt_ = true;
    if (outcome.status != Outcome::Status::kTimed) return outcome;
  }
  if (turn.cpu && !pin_) pin_.emplace(launch_->id(), *turn.cpu);
  if (launch_ && has_threads_) {
    kill(launch_->id(), SIGCONT);
    spread_threads(threads_of(launch_->id()));
  }
  Outcome outcome =
      turn.is_probe ? probe(index, turn) : run(turn.has_threads ? kLiveTeamSliceNs : kLiveSliceNs);
  if (has_threads_) stop_process(launch_->id());
  return outcome;
}

Outcome LiveProcess::probe(std::size_t index, const Turn& turn) {
  if (!launch_) {
    const double start = steady_ns();
    launch_.emplace(executable_,
                    Launch::Options{.heap_offset = turn.heap_offset, .offers_protocol = true});
    if (!is_greeted_by(*launch_)) throw ProgramFault(launch_->describe_end());
    start_ns_ = steady_ns() - start;
  }
  Outcome outcome = outcome_from(converse(*launch_, fmt::format("prepare {}", index)));
  is_prepared_ = outcome.status == Outcome::Status::kTimed;
  call_ns_ = HUGE_VAL;
  if (is_prepared_) outcome = run(kLiveSliceNs);
  // The first call was cold, and so tells too little of how many fill a slice.
  if (outcome.status == Outcome::Status::kTimed && call_ns_ < kLiveSliceNs)
    outcome = run(kLiveSliceNs);
  int& threads = outcome.trial.candidate.threads;
  has_threads_ = launch_->has_had_threads();
  if (threads == 1 && has_threads_) threads = default_team_;
  outcome.unarchived = launch_->unarchived();
  is_spoilt_ = has_threads_ || !outcome.unarchived.empty();
  return outcome;
}

Outcome LiveProcess::run(double slice_ns) {
  const std::int64_t calls = std::llround(std::clamp(slice_ns / call_ns_, 1.0, 1e6));
  Outcome outcome = outcome_from(converse(*launch_, fmt::format("run {}", calls)));
  if (outcome.status != Outcome::Status::kTimed) return outcome;
  const std::vector<double>& values = outcome.trial.candidate.values;
  if (values.empty() || !(values[0] >= 0 && values[0] < 1e15))
    throw ProgramFault("it answered without a time");
  call_ns_ = std::max(values[0], 1e-3);
  outcome.trial.iterations = calls;
  return outcome;
}

void LiveProcess::release() {
  pin_.reset();
  try {
    if (std::exchange(is_prepared_, false) && !is_spoilt_) converse(*launch_, "release");
  } catch (const ProgramFault&) {
    is_spoilt_ = true;
  }
  if (std::exchange(is_spoilt_, false)) launch_.reset();
}

}  // namespace opbench::harness

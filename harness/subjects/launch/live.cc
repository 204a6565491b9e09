#include "harness/subjects/launch/live.h"

#include <sys/wait.h>

#include <cmath>
#include <csignal>

#include <fmt/format.h>

namespace opbench::harness {
namespace {

constexpr const char* kGreeting = "opbench 1";

double number_of(const std::string& text) {
  const std::optional<double> number = parse_number<double>(text);
  if (!number) throw ProgramFault(fmt::format("it answered \"{}\" for a number", text));
  return *number;
}

Launch::Options with_protocol(Launch::Options options) {
  options.offers_protocol = true;
  return options;
}

}  // namespace

Message divide(const std::string& line) {
  const std::size_t space = line.find(' ');
  return {line.substr(0, space), space == std::string::npos ? "" : line.substr(space + 1)};
}

bool is_greeted_by(Launch& launch) {
  const std::optional<std::string> line = launch.receive_line();
  if (line && *line != kGreeting) {
    throw ProgramFault(fmt::format("it greeted with \"{:.40}\", and this opbench speaks \"{}\"",
                                   *line, kGreeting));
  }
  return line.has_value();
}

Answer converse(Launch& launch, const std::string& request) {
  launch.send_line(request);
  Answer answer;
  while (answer.empty() || !contains({"ok", "skip", "error"}, answer.back().word)) {
    const std::optional<std::string> line = launch.receive_line();
    if (!line) throw ProgramFault(launch.describe_end());
    answer.push_back(divide(*line));
  }
  return answer;
}

Values all_of(const Answer& answer, const std::string& word) {
  Values found;
  for (const Message& message : answer) {
    if (message.word == word) found.push_back(message.rest);
  }
  return found;
}

// Words that this version does not know are passed over, so that the protocol can grow.
Outcome outcome_from(const Answer& answer) {
  if (auto [ending, reason] = answer.back(); ending != "ok") {
    for (const std::string& line : all_of(answer, "detail")) reason += '\n' + line;
    return {ending == "skip" ? Outcome::Status::kSkipped : Outcome::Status::kFailed, reason};
  }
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

LiveProcess::LiveProcess(const Executable& executable, Launch::Options options)
    : launch(executable, with_protocol(std::move(options))),
      places_threads_(executable.is_interpreter) {
  if (!is_greeted_by(launch)) throw ProgramFault(launch.describe_end());
}

Answer LiveProcess::ask(const std::string& request) {
  if (std::exchange(is_stopped_, false)) {
    kill(launch.id(), SIGCONT);
    if (!places_threads_) spread_threads(threads_of(launch.id()));
  }
  return converse(launch, request);
}

void LiveProcess::rest() {
  if (!has_threads || std::exchange(is_stopped_, true)) return;
  siginfo_t info{};
  kill(launch.id(), SIGSTOP);
  waitid(P_PID, static_cast<id_t>(launch.id()), &info, WSTOPPED | WEXITED | WNOWAIT);
}

Answer LiveProcess::prepare(const std::string& which) {
  pin_.reset();
  return ask("prepare " + which);
}

Outcome LiveProcess::calibrate(double slice_ns) {
  call_ns_ = HUGE_VAL;
  const Outcome first = run(slice_ns);
  // The first call was cold, and so tells too little of how many fill a slice.
  return first.status == Outcome::Status::kTimed && call_ns_ < slice_ns ? run(slice_ns) : first;
}

Outcome LiveProcess::take_turn(const Turn& turn, double slice_ns) {
  if (!has_threads && !pin_) pin_.emplace(launch.id(), turn.cpu);
  Outcome outcome = run(slice_ns);
  rest();
  return outcome;
}

Outcome LiveProcess::run(double slice_ns) {
  const std::int64_t calls = std::llround(std::clamp(slice_ns / call_ns_, 1.0, 1e6));
  Outcome outcome = outcome_from(ask(fmt::format("run {}", calls)));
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
  ask("release");
  rest();
}

}  // namespace opbench::harness

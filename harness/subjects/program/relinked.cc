#include "harness/subjects/program/relinked.h"

namespace opbench::harness {
namespace {

constexpr double kLiveSliceNs = 100e3;
// A team that was stopped needs longer to get going.
constexpr double kLiveTeamSliceNs = 1e6;
// A program that takes longer to start keeps its process for a whole trial.
constexpr double kQuickStartNs = 50e6;

}  // namespace

Runner RelinkedProgram::runner(std::size_t index) {
  return [this, index](const Turn& turn) {
    try {
      return take_turn(index, turn);
    } catch (const ProgramFault&) {
      is_spoilt_ = true;
      throw;
    }
  };
}

Outcome RelinkedProgram::take_turn(std::size_t index, const Turn& turn) {
  if (turn.is_probe) return probe(index, turn);
  if (turn.wants_new_memory && turn.is_recheck && start_ns_ < kQuickStartNs) {
    process_.reset();
    Outcome outcome = probe(index, turn);
    // It has inherited our pin, so it may think that the machine has one CPU.
    is_spoilt_ = true;
    if (outcome.status != Outcome::Status::kTimed) return outcome;
  }
  return process_->take_turn(turn, turn.has_threads ? kLiveTeamSliceNs : kLiveSliceNs);
}

Outcome RelinkedProgram::probe(std::size_t index, const Turn& turn) {
  if (!process_) {
    const double start = steady_ns();
    process_.emplace(executable_, Launch::Options{.heap_offset = turn.heap_offset});
    start_ns_ = steady_ns() - start;
  }
  Outcome outcome = outcome_from(process_->prepare(std::to_string(index)));
  is_prepared_ = outcome.status == Outcome::Status::kTimed;
  if (is_prepared_) outcome = process_->calibrate(kLiveSliceNs);
  int& threads = outcome.trial.candidate.threads;
  process_->has_threads = process_->launch.has_had_threads();
  if (threads == 1 && process_->has_threads) threads = default_team();
  outcome.unarchived = process_->launch.unarchived();
  is_spoilt_ = process_->has_threads || !outcome.unarchived.empty();
  process_->rest();
  return outcome;
}

void RelinkedProgram::release() {
  try {
    if (std::exchange(is_prepared_, false) && !is_spoilt_) process_->release();
  } catch (const ProgramFault&) {
    is_spoilt_ = true;
  }
  if (std::exchange(is_spoilt_, false)) process_.reset();
}

}  // namespace opbench::harness

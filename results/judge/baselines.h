#pragma once

#include <span>

#include "results/entry.h"
#include "results/judge/pairing.h"

// These functions say when a baseline moves, and what is known of a case since it last did.
namespace opbench::results {

// A run gives a case its first baseline, and moves it only on a speed-up that a pair confirmed.
Reach reach_when_measured(const CaseResult& result);
Reach reach_when_accepted(const CaseResult& result);

// A move is ignored if it was decided against another baseline than the one in force. `earlier`
// holds the case's moves, oldest first.
bool takes_effect(const Move& move, std::span<const Move> earlier);

// An entry from another database counts only if it was measured against one of the case's baselines
// here. `last_move` is the id of the last move before the merge. `theirs` is the move that made the
// entry's baseline there, if that is not known here.
bool was_compared_here(const Entry& entry, const Move* theirs, std::span<const Move> moves,
                       std::int64_t last_move);

// Returns the values of the baseline's own run, and of later runs that a pair found as fast, newest
// first. Runs that history judged are left out, or history would learn only from what it passed.
std::vector<PastValue> past_of(const History& history, const Move& baseline,
                               const Conditions& conditions, std::int64_t tonight);

}  // namespace opbench::results

#pragma once

#include <span>

#include "results/judge/ancestry.h"
#include "results/judge/pairing.h"

// These functions say when a baseline moves, and what is known of a case since it last did.
namespace opbench::results {

// A run gives a case its first baseline, and moves it only on a speed-up that a pair confirmed. A
// new version of a compiler gets a baseline of its own once it has been found as fast as the old
// one. A build with uncommitted changes does neither of the last two. The move has no reach if the
// baseline stays, and lacks all but its reach and cause.
Move move_when_measured(const CaseResult& result, bool is_dirty, bool has_new_compiler);
Reach reach_when_accepted(const CaseResult& result);

// Returns the move that is in force for a lineage on a kind of machine, or null. That is the
// fastest build since the last acceptance. `moves` holds a case's, oldest first.
const Move* move_in_force(std::span<const Move> moves, const Lineage& lineage,
                          std::int64_t machine_id);

// A move is ignored if it was decided against another baseline than the one in force.
bool takes_effect(const Move& move, const Move* in_force);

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

#pragma once

#include <vector>

#include "opbench/ops/engine.h"
#include "opbench/ops/sparse/inference.h"

// These run the catalog on sparse tensors in the caller's memory. sparse/ops.h is the easier way.
namespace opbench::ops::sparse {

// The views of this call have their tensors' whole shapes, but point to the stored values.
struct StoredCall {
  Call operands;
  std::vector<Pattern> patterns;  // Each input has one.
  std::vector<Room> rooms;        // Each output has one.
};

Inference infer_storage(const Operator& op, const StoredCall& call);

// Throws Error for what is wrong with a call, apart from its outputs' memory and rooms.
void check_call(const Operator& op, const StoredCall& call);

// Returns how many entries a sparse output of this call must have room for.
std::int64_t room_needed(const Operator& op, const StoredCall& call, std::size_t output);

// The outputs must have the inferred storage. A sparse one takes no `add` request, and may be an
// input only if it keeps that one's pattern. Patterns are checked here, and every run merges them
// anew.
Plan plan(const Engine& engine, const Operator& op, const StoredCall& call);

}  // namespace opbench::ops::sparse

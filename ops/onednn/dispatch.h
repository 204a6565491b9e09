#pragma once

#include <string>

#include "opbench/ops/engine.h"
#include "opbench/ops/onednn/library.h"

namespace opbench::ops::onednn {

// The one rule of which calls oneDNN may take. Empty for those, and otherwise why not.
std::string ineligibility(const Operator& op, const Call& call);

// Whether a bfloat16 primitive that adds or copies kProbeElements keeps denormals. With AVX512_BF16
// or AMX, oneDNN rounds by an instruction that flushes them.
inline constexpr std::int64_t kProbeElements = 64;
bool keeps_denormals(const Primitive& primitive, Signature::Kind kind);

// That rule; or that oneDNN is switched off, absent, or has no exact primitive for this processor.
std::string objection(const Engine& engine, const Operator& op, const Call& call);

// oneDNN's plan for a checked call, if the engine's back end comes to that; otherwise `native`.
Plan dispatch(const Engine& engine, const Operator& op, const Call& call, Plan native);

// How many primitives the engine holds.
std::size_t cached_primitives(const Engine& engine);

}  // namespace opbench::ops::onednn

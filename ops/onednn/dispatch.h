#pragma once

#include <string>

#include "opbench/ops/engine.h"
#include "opbench/ops/onednn/library.h"

namespace opbench::ops::onednn {

// This alone decides which calls oneDNN may take. Returns why it may not, or an empty string.
std::string ineligibility(const Operator& op, const Call& call);

// keeps_denormals() probes a bfloat16 primitive that adds or copies kProbeElements elements. With
// AVX512_BF16 or AMX, oneDNN rounds by an instruction that flushes denormals.
inline constexpr std::int64_t kProbeElements = 64;
bool keeps_denormals(const Primitive& primitive, Signature::Kind kind);

// Returns ineligibility(), or else says if oneDNN is off, absent, or has no exact primitive here.
std::string objection(const Engine& engine, const Operator& op, const Call& call);

// Returns oneDNN's plan for a checked call if the engine's back end chooses it, or else `native`.
Plan dispatch(const Engine& engine, const Operator& op, const Call& call, Plan native);

// Returns how many primitives the engine holds.
std::size_t cached_primitives(const Engine& engine);

}  // namespace opbench::ops::onednn

#include "harness/subjects/program/layout.h"

#include "harness/subjects/program/trace.h"

namespace opbench::harness {
namespace {

using TracePair = std::array<Trace, 2>;

// What depends on the clock, or on where a heap block lies, differs between two traces of one
// build. So a fact counts only if both traces of one build have it more often than both of the
// other.
bool differ(const TracePair& base, const TracePair& candidate, Facts Trace::*kind) {
  const auto exceeds = [&](const TracePair& more, const TracePair& less) {
    return std::ranges::any_of(more[0].*kind, [&](std::uint64_t fact) {
      return std::min((more[0].*kind).count(fact), (more[1].*kind).count(fact)) >
             std::max((less[0].*kind).count(fact), (less[1].*kind).count(fact));
    });
  };
  return exceeds(base, candidate) || exceeds(candidate, base);
}

}  // namespace

results::CodeComparison compare_code(const Executable& base, const Executable& candidate,
                                     const std::string& benchmark) {
  // The two heaps differ in their alignment to 32 bytes, and to 64.
  const auto trace_twice = [&](const Executable& build) {
    return TracePair{trace(build, benchmark, 0), trace(build, benchmark, 48)};
  };
  try {
    const TracePair before = trace_twice(base);
    const TracePair after = trace_twice(candidate);
    return {!differ(before, after, &Trace::work) && differ(before, after, &Trace::places)};
  } catch (const ProgramFault& fault) {
    return {.problem = fault.what()};
  }
}

}  // namespace opbench::harness
